"""From a draft to an open wave: checklist, planner and freeze."""
