"""A card with everything that it rests on, as a BagIt bag. Only `writing` needs a database."""
