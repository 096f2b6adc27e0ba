"""The country × language table, and the differences within a language (§29)."""
