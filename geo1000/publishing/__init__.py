"""From a request to a public card, its bundle and its timestamps; and verifying a bundle."""
