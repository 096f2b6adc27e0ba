"""What the pages, endpoints and imports of every part of a design are built from."""
