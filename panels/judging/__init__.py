"""Judges, the blind queue, ratings and verdicts."""
