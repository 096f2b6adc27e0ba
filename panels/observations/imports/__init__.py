"""Observations and ratings from other tools. They obey the rules of the audit that they enter."""
