"""Drives a live completer and records what the metrics need. Never reached from the site."""
