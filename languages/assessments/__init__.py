"""A reviewer’s assessment of the four gates for each language (§21)."""
