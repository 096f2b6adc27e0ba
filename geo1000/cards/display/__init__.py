"""A card's JSON as sentences, tables and pictures. It needs no database."""
