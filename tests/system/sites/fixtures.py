import shutil
from contextlib import ExitStack
from functools import cache
from uuid import uuid4

import pytest

from tests.databases import copy_sqlite, postgresql_database
from tests.system.sites.site import Site


@pytest.fixture
def new_site(tmp_path):
    """`new_site(database, **settings)` is an empty site, whose processes end with the test.

    A `blank` one has no tables yet. One made `like` another is a copy of it.
    """
    with ExitStack() as ends:
        yield _maker(tmp_path, ends)


@pytest.fixture(scope="session")
def lasting_site(tmp_path_factory):
    """As `new_site`, for a site that is prepared once and then only copied."""
    with ExitStack() as ends:
        yield _maker(tmp_path_factory.mktemp("lasting"), ends)


@pytest.fixture(scope="session")
def _prepared(lasting_site):
    @cache
    def prepare(database, function, *arguments, **module):
        site = lasting_site(database)
        return site, site.inside(function, *arguments, **module)

    return prepare


@pytest.fixture
def site_after(new_site, _prepared):
    """A site as `Site.inside(function, *arguments)` leaves it, and the function's result."""

    def make(function, *arguments, database="sqlite", **module):
        model, result = _prepared(database, function, *arguments, **module)
        return new_site(database, like=model), result

    return make


def _maker(parent, ends):
    def make(database="sqlite", *, blank=False, like=None, **settings):
        site = Site(parent / f"geo1000_test_{uuid4().hex[:12]}", **settings)
        if like:
            shutil.copytree(like.folder, site.folder, dirs_exist_ok=True)
        if database == "postgresql":
            made = postgresql_database(blank=blank, like=like and like.environment["DATABASE_URL"])
            site.environment["DATABASE_URL"] = ends.enter_context(made)
        elif not (blank or like):
            copy_sqlite(site.folder / "geo1000.sqlite3")
        ends.callback(site.close)
        return site

    return make
