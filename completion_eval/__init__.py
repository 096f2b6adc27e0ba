"""Answer coverage and auto-completion metrics."""
