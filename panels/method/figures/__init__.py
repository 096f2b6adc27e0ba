"""Every figure of a card, each a pure function of a study."""
