"""Assisted judging: a model labels every answer, and people check a random sample."""
