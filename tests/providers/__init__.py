"""A loopback server that speaks as each provider does, for tests and benchmarks."""
