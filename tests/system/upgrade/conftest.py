"""What release 0.1.0 stored. `make_archive.py` says what is in it."""

import json
import shutil
import tarfile
from functools import cache
from pathlib import Path

import psycopg
import pytest


@pytest.fixture(scope="session")
def released(tmp_path_factory):
    folder = tmp_path_factory.mktemp("released")
    with tarfile.open(Path(__file__).with_name("0.1.0.tar.xz")) as archive:
        archive.extractall(folder, filter="data")
    return folder


@pytest.fixture(scope="session")
def facts(released):
    """The keys, codes and fingerprints that the released site had given out."""
    return json.loads((released / "facts.json").read_text())


@pytest.fixture
def released_site(released, new_site):
    """`released_site(database)` is the site as the release left it. Opening it upgrades it."""
    return lambda database="sqlite": _unpack(released, new_site, database)


@pytest.fixture
def upgraded_site(_upgraded, new_site):
    """`upgraded_site(database)` is a copy of that site after its first opening."""
    return lambda database="sqlite": new_site(database, like=_upgraded(database))


@pytest.fixture(scope="session")
def _upgraded(released, lasting_site):
    @cache
    def upgrade(database):
        site = _unpack(released, lasting_site, database)
        site.inside("written")
        return site

    return upgrade


def _unpack(released, make_site, database):
    site = make_site(database, blank=True)
    shutil.copytree(released / "site", site.folder, dirs_exist_ok=True)
    if database == "postgresql":
        (site.folder / "geo1000.sqlite3").unlink()
        with psycopg.connect(site.environment["DATABASE_URL"]) as connection:
            connection.execute((released / "postgresql.sql").read_bytes())
    return site
