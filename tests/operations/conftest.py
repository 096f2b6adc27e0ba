import os
from contextlib import ExitStack
from urllib.parse import urlsplit
from uuid import uuid4

import psycopg
import pytest

from tests.operations.sites import Site


@pytest.fixture
def new_site(tmp_path):
    """`new_site(database, **settings)` is an empty site, whose processes end with the test."""
    with ExitStack() as ends:

        def make(database="sqlite", **settings):
            name = f"geo1000_test_{uuid4().hex[:12]}"
            if database == "postgresql":
                settings["DATABASE_URL"] = _new_database(name, ends)
            site = Site(tmp_path / name, **settings)
            ends.callback(site.close)
            return site

        yield make


def _new_database(name, ends):
    url = os.environ.get("DATABASE_URL", "")
    if not url.startswith("postgres"):
        pytest.skip("DATABASE_URL does not name a PostgreSQL server")
    server = ends.enter_context(psycopg.connect(url, autocommit=True))
    server.execute(f"CREATE DATABASE {name}")
    ends.callback(server.execute, f"DROP DATABASE {name} WITH (FORCE)")
    return urlsplit(url)._replace(path=f"/{name}").geturl()
