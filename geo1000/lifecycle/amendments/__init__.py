"""A frozen design's versions: amending it, and making its registration public."""
