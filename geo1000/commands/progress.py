"""A sign of life during long work."""

import sys
from contextlib import AbstractContextManager, nullcontext


def working(task: str) -> AbstractContextManager[object]:
    """A spinner on a terminal, and nothing in a pipe or a log."""
    if not sys.stderr.isatty():
        return nullcontext()
    from rich.console import Console

    return Console(stderr=True).status(task)
