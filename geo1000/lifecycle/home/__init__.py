"""An audit's home page: the sixteen steps, and what waits for each person."""
