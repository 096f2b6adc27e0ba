"""Erasing a participant from every panel."""
