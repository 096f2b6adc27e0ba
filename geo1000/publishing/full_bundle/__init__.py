"""The team's bundle, with all the evidence of §44."""
