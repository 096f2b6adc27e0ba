"""What happened in an audit: the history of its records, and its ledger."""
