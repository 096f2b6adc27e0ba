"""A judge model labels a wave's answers through its connection, as part of the wave's run."""
