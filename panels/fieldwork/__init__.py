"""Slots, participants, observations and evidence."""
