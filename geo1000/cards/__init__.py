"""A card in words and pictures, for the terminal, a file and the site. It needs no database."""
