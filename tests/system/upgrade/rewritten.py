"""The only columns whose stored values an upgrade may change, each with its reason."""

REWRITTEN = {
    # Derived from the text beside them, for search.
    "fieldwork.observationtext": {"folded", "likeness"},
    "fieldwork.contact": {"folded"},
    # An empty `place` says it now.
    "fieldwork.claim": {"expired"},
    # A name takes the place of a dotted path.
    "core.job": {"function"},
    # Figures are computed again, and the counts of findings are then kept as parts.
    "audits.snapshot": {"ledger_length", "due_at", "findings"},
}
