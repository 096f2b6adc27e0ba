"""The standard's 34 rules, and how an audit stands with each."""
