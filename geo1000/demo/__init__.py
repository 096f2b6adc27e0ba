"""A synthetic audit to explore, made by the same actions as a real one."""
