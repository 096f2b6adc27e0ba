"""What an installation needs before its first request, made without configuration."""

import gc
import os
import secrets
import sqlite3
from contextlib import suppress
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Any

import click

# Earlier versions can corrupt a database in write-ahead mode; two older lines got the fix too.
WAL_FIXED_FROM = {(3, 44): (3, 44, 6), (3, 50): (3, 50, 7)}
WAL_FIXED = (3, 51, 3)


class Unusable(click.ClickException):
    """Something that the operator must put right before a command can run."""

    exit_code = 2


def stored_secret(path: Path) -> str:
    if not path.exists():
        # A link appears whole or not at all, so processes that start together agree on one secret.
        with NamedTemporaryFile(dir=path.parent, buffering=0) as draft, suppress(FileExistsError):
            draft.write(secrets.token_urlsafe(50).encode())
            os.link(draft.name, path)
    return path.read_text()


def sqlite_options() -> dict[str, Any]:
    version = sqlite3.sqlite_version_info
    journal = "WAL" if version >= WAL_FIXED_FROM.get(version[:2], WAL_FIXED) else "DELETE"
    pragmas = [
        f"journal_mode={journal}",
        "synchronous=FULL",
        "recursive_triggers=ON",  # or INSERT OR REPLACE gets past the guards
        "secure_delete=ON",  # erased text leaves the file
        "cache_spill=100000",  # a large import locks readers out only while it commits
    ]
    return {
        "transaction_mode": "IMMEDIATE",
        "timeout": 60,
        "init_command": ";".join(f"PRAGMA {pragma}" for pragma in pragmas),
    }


def connect() -> None:
    """Set Django up and reach the database, changing nothing in it."""
    import django
    from django.core.exceptions import ImproperlyConfigured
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
    from geo1000.operations import schema

    with schema.lock():
        schema.migrate()


def warm_up() -> None:
    """Load every page's code before the first request."""
    import geo1000.urls  # noqa: F401

    # Or a full collection, which walks all of it, stalls a request now and then for 0.3 s.
    gc.freeze()
