import os
import shutil
from contextlib import ExitStack
from functools import cache
from urllib.parse import urlsplit
from uuid import uuid4

import psycopg
import pytest

from tests.system.sites.site import Site


@pytest.fixture(scope="session")
def migrated_site(tmp_path_factory):
    """Migrating is slow, so it is done once for each kind of database, and the result is copied."""
    with ExitStack() as ends:

        @cache
        def of(database):
            site = _site(tmp_path_factory.mktemp(database), database, {}, ends)
            site.inside("written")
            return site

        yield of


@pytest.fixture
def new_site(tmp_path, migrated_site):
    """`new_site(database, **settings)` is an empty site, whose processes end with the test.

    A `blank` one has no tables yet.
    """
    with ExitStack() as ends:

        def make(database="sqlite", *, blank=False, **settings):
            model = None if blank else migrated_site(database)
            return _site(tmp_path, database, settings, ends, model)

        yield make


def _site(parent, database, settings, ends, model=None):
    site = Site(parent / f"geo1000_test_{uuid4().hex[:12]}", **settings)
    if database == "postgresql":
        template = model.folder.name if model else "template1"
        site.environment["DATABASE_URL"] = _new_database(site.folder.name, template, ends)
    elif model:
        shutil.copy(model.folder / "geo1000.sqlite3", site.folder)
    ends.callback(site.close)
    return site


def _new_database(name, template, ends):
    url = os.environ.get("DATABASE_URL", "")
    if not url.startswith("postgres"):
        pytest.skip("DATABASE_URL does not name a PostgreSQL server")
    server = ends.enter_context(psycopg.connect(url, autocommit=True))
    server.execute(f"CREATE DATABASE {name} TEMPLATE {template}")
    ends.callback(server.execute, f"DROP DATABASE {name} WITH (FORCE)")
    return urlsplit(url)._replace(path=f"/{name}").geturl()
