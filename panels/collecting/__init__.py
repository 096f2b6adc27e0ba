"""Asking models through their APIs: connections, one adapter for each provider, and runs."""
