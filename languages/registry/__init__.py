"""The language registry: which languages are in scope, and why."""
