"""How often the answers to open questions name each entity."""
