"""Alarms (§13) and their escalation (§14)."""
