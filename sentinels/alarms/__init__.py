"""Alarms (§13) and their escalation (§14). `protocol` and `record` need no Django."""
