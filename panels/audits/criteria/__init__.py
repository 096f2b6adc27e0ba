"""The criteria on which judges rate each answer, beside its outcome."""
