"""The endpoints of fieldwork."""
