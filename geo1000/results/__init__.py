"""From stored records to the study, and the figures that are kept of it."""
