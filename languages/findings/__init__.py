"""Wrong answers by the reference fact they contradict, and who owns the fix (§33, §39)."""
