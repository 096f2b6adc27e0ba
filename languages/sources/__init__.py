"""The domains and pages that answers cite, and how often those answers were wrong."""
