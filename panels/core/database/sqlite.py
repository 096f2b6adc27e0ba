"""What SQLite needs: readers that do not wait for its one writer, and a log that is emptied."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress

from django.db import OperationalError, connection

SHORT_WAIT_MILLISECONDS = 50
# Writers wait while a checkpoint waits for readers, so it has less patience than they have.
WAIT_SECONDS = 2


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


def checkpoint() -> bool:
    """Write the write-ahead log into the database file, and empty it.

    Until then both hold the pages as they were. Returns False while a reader needs those.
    """
    if connection.vendor != "sqlite":
        return True
    with closing(sqlite3.connect(connection.settings_dict["NAME"], WAIT_SECONDS)) as database:
        try:
            busy, _pages, _written = database.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
        except sqlite3.OperationalError:
            return False
    return not busy
