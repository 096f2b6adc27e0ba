"""Getting deleted text out of SQLite's files."""

import sqlite3
from contextlib import closing

from django.db import connection

# Writers wait while a checkpoint waits for readers, so it has less patience than they have.
WAIT_SECONDS = 2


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
