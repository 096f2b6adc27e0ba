"""SQLite has one writer at a time, and a large import keeps the others waiting."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from django.db import OperationalError, connection

SHORT_WAIT_MILLISECONDS = 50


def is_busy(error: BaseException | None) -> bool:
    """Whether a statement gave up waiting for its turn."""
    return getattr(error and error.__cause__, "sqlite_errorcode", None) == sqlite3.SQLITE_BUSY


@contextmanager
def unless_busy() -> Iterator[None]:
    """For a write that a reader makes in passing, which is better skipped than waited for."""
    if connection.vendor != "sqlite":
        yield
        return
    with connection.cursor() as cursor:
        [usual] = cursor.execute("PRAGMA busy_timeout").fetchone()
        cursor.execute(f"PRAGMA busy_timeout={SHORT_WAIT_MILLISECONDS}")
        try:
            with suppress(OperationalError):
                yield
        finally:
            cursor.execute(f"PRAGMA busy_timeout={usual}")
