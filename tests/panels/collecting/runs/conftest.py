from tests.panels.collecting.runs.helpers import hasty  # noqa: F401
