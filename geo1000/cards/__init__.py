"""The result card: its figures, page, conformance, publication and bundle."""
