"""What an installation needs before its first request, made without configuration."""

import gc
import os
import secrets
import sqlite3
from contextlib import suppress
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured

from geo1000.errors import Unusable
from panels.tables.whole_files import PRIVATE, whole_file

# Earlier versions can corrupt a database in write-ahead mode; two older lines got the fix too.
WAL_FIXED_FROM = {(3, 44): (3, 44, 6), (3, 50): (3, 50, 7)}
WAL_FIXED = (3, 51, 3)
OLDEST_SQLITE = (3, 35)  # the first with RETURNING
WAL_BYTE = 18  # in a database's header: 2 in write-ahead mode
LONGEST_WAIT_SECONDS = 60
UNWRITABLE = "GEO1000_DATA_DIR must be a folder that can be written."


def stored_secret(path: Path) -> str:
    try:
        if not path.exists():
            # Of processes that start together, the first makes it.
            with suppress(FileExistsError), whole_file(path, PRIVATE) as file:
                file.write(secrets.token_urlsafe(50).encode())
        return path.read_text()
    except OSError as error:
        raise ImproperlyConfigured(f"{UNWRITABLE} {error.strerror}: {path.name}") from None


def sqlite_database(path: Path) -> dict[str, Any]:
    version = sqlite3.sqlite_version_info
    if version < OLDEST_SQLITE:
        raise ImproperlyConfigured(
            "This Python has SQLite {}.{}.{}, and the site needs {}.{} or later. Install a Python "
            "with a newer one, or set DATABASE_URL to use PostgreSQL.".format(
                *version, *OLDEST_SQLITE
            )
        )
    if os.access(path, os.R_OK) and not os.access(path.parent, os.W_OK):
        return {"NAME": _read_only(path), "OPTIONS": {"timeout": LONGEST_WAIT_SECONDS}}
    journal = "WAL" if version >= WAL_FIXED_FROM.get(version[:2], WAL_FIXED) else "DELETE"
    pragmas = [
        f"journal_mode={journal}",
        "synchronous=FULL",
        "recursive_triggers=ON",  # or INSERT OR REPLACE gets past the guards
        "secure_delete=ON",  # erased text leaves the file
        "cache_spill=OFF",  # or a large import locks readers out long before it commits
        f"journal_size_limit={2**22}",  # the log gives back the room that a large import took
    ]
    options = {
        "transaction_mode": "IMMEDIATE",
        "timeout": LONGEST_WAIT_SECONDS,
        "init_command": ";".join(f"PRAGMA {pragma}" for pragma in pragmas),
    }
    return {"NAME": path, "OPTIONS": options}


def _read_only(path: Path) -> str:
    """SQLite reads a write-ahead database without its log only if told that nobody writes it."""
    # Asking SQLite would fail for that very reason, so the file's header is read.
    with path.open("rb") as file:
        write_ahead = file.read(WAL_BYTE + 1)[WAL_BYTE:] == b"\x02"
    at_rest = write_ahead and not Path(f"{path}-wal").exists()
    return f"{path.absolute().as_uri()}?mode=ro&immutable={at_rest:d}"


def require_writable() -> None:
    """`backup` and `check` do without."""
    if not os.access(settings.DATA_DIR, os.W_OK):
        raise Unusable(UNWRITABLE)


def connect() -> None:
    """Set Django up and reach the database, changing nothing in it."""
    import django
    from django.db import DatabaseError, connection

    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "geo1000.settings")
    try:
        django.setup()
        connection.ensure_connection()
    except ImproperlyConfigured as error:
        raise Unusable(str(error)) from None
    except DatabaseError as error:
        raise Unusable(
            f"Cannot open the database. Check DATABASE_URL, and that its server runs.\n{error}"
        ) from None


def open_site() -> None:
    """Connect, and bring the database to this release."""
    connect()
    require_writable()
    from geo1000.operations import schema

    with schema.lock():
        schema.migrate()


def warm_up() -> None:
    """Load every page's code before the first request."""
    import geo1000.urls  # noqa: F401

    # Or a full collection, which walks all of it, stalls a request now and then for 0.3 s.
    gc.freeze()
