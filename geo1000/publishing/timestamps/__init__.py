"""An outside authority's word (RFC 3161) that a design or a card existed by a time."""
