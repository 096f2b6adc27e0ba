"""The right of reply: a vendor or an entity reads its own answers before they are published."""
