"""The endpoints of judging."""
