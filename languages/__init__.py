"""The Language Fairness Panel: registry, oversampling, gates, drift and fairness figures."""
