"""GEO-1000 against the tools that its users would otherwise pick. Run `python -m benchmarks`."""
