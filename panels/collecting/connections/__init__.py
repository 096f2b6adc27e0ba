"""Which model answers for a product, where it is reached, and with which key."""
