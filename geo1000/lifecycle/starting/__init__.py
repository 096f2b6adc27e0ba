"""An audit begins from nothing, from another one's design, or from a finished study."""
