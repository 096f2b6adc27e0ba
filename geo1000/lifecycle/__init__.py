"""An audit from its start through its freeze, waves and amendments, and its home page."""
