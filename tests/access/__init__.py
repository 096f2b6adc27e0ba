"""Who can reach what, across the whole site. A package, so that its tests share one world."""
