"""One adapter for each provider, behind `client.connect`. Nothing here needs Django."""
