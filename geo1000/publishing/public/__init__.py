"""Published cards, for anyone."""
