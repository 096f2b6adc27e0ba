"""What an installation needs before its first request, made without configuration."""

import os
import secrets
import sqlite3
from contextlib import suppress
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Any

# Earlier versions can corrupt a database in write-ahead mode; two older lines got the fix too.
WAL_FIXED_FROM = {(3, 44): (3, 44, 6), (3, 50): (3, 50, 7)}
WAL_FIXED = (3, 51, 3)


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


def open_site() -> None:
    """Set Django up and bring the database to this release."""
    import django
    from django.core.management import call_command

    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "geo1000.settings")
    django.setup()
    call_command("migrate", verbosity=0, skip_checks=True)
