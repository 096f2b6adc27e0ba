"""From a draft to a frozen design: checklist, planner and freeze."""
