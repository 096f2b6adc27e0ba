"""The Country Sentinel Panel: cycle, country ladder and coverage, alarms and escalations."""
