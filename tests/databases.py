"""Migrating takes seconds, so it is done once for each state of the migrations, and copied."""

import os
import shutil
import subprocess
import sys
from contextlib import contextmanager, suppress
from functools import cache
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import urlsplit
from uuid import uuid4

import psycopg
import pytest
from django.db import connection

from panels.core.apps import after_migrating
from panels.tables.whole_files import whole_file
from tests.paths import ROOT

KEPT = ROOT / ".venv" / "migrated"
SERVER = os.environ.get("DATABASE_URL", "")
HAS_POSTGRESQL = SERVER.startswith("postgres")


@pytest.fixture(scope="session")
def django_db_setup(django_test_environment, django_db_blocker, tmp_path_factory):
    """Takes the place of pytest-django's own."""
    with _copy(tmp_path_factory.mktemp("database")) as name:
        connection.settings_dict["NAME"] = name
        with django_db_blocker.unblock():
            after_migrating()  # Guards are declared on the models, not in migrations.
        yield
        connection.close()


def copy_sqlite(target):
    kept = KEPT / f"{_state()}.sqlite3"
    if not kept.exists():
        KEPT.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory() as folder, whole_file(kept, replace=True) as file:
            _migrate(f"sqlite:///{folder}/draft")
            file.write(Path(folder, "draft").read_bytes())
    return shutil.copy(kept, target)


@contextmanager
def postgresql_database(*, blank=False, like=None):
    """The address of a new database, which is dropped afterwards. `like` is one to copy."""
    if not HAS_POSTGRESQL:
        pytest.skip("DATABASE_URL does not name a PostgreSQL server")
    name = f"geo1000_test_{uuid4().hex[:12]}"
    template = _name(like) if like else "template1" if blank else _template()
    with psycopg.connect(SERVER, autocommit=True) as server:
        server.execute(f"CREATE DATABASE {name} TEMPLATE {template}")
        try:
            yield _address(name)
        finally:
            server.execute(f"DROP DATABASE {name} WITH (FORCE)")


@contextmanager
def _copy(folder):
    if HAS_POSTGRESQL:
        with postgresql_database() as address:
            yield _name(address)
    else:
        yield copy_sqlite(folder / "test.sqlite3")  # A file, so that threads contend as in use.


@cache
def _template():
    name = f"geo1000_migrated_{_state()}"
    with psycopg.connect(SERVER, autocommit=True) as server:
        if not server.execute("SELECT FROM pg_database WHERE datname = %s", [name]).rowcount:
            draft = f"geo1000_test_{uuid4().hex[:12]}"
            server.execute(f"CREATE DATABASE {draft}")
            _migrate(_address(draft))
            with suppress(psycopg.errors.DuplicateDatabase):  # Another process was quicker.
                server.execute(f"ALTER DATABASE {draft} RENAME TO {name}")
            server.execute(f"DROP DATABASE IF EXISTS {draft}")
    return name


@cache
def _state():
    sources = [*ROOT.glob("[a-z]*/**/migrations/*.py"), ROOT / "requirements.txt"]
    return sha256(b"".join(path.read_bytes() for path in sorted(sources))).hexdigest()[:16]


def _migrate(address):
    with TemporaryDirectory() as folder:
        settings = {"DATABASE_URL": address, "GEO1000_DATA_DIR": folder}
        settings["DJANGO_SETTINGS_MODULE"] = "geo1000.settings"
        command = [sys.executable, ROOT / "manage.py", "migrate", "--verbosity=0", "--skip-checks"]
        subprocess.run(command, env=os.environ | settings, check=True)


def _name(address):
    return urlsplit(address).path.lstrip("/")


def _address(name):
    return urlsplit(SERVER)._replace(path=f"/{name}").geturl()
