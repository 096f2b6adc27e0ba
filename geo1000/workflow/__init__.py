"""What spans the three panels: home page, freeze, amendments, recompute, load and export."""
