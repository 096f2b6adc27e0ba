"""An audit, its team and its design."""
