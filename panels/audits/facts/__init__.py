"""Reference facts in the design. `panels/judging/facts.py` says which answers they apply to."""
