"""The card as data: a pure function of a study."""
