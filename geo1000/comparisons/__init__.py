"""Wave against wave, and product against product."""
