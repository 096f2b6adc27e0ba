"""The site behind PgBouncer in transaction mode, with no setting changed on either side."""

import os
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from urllib.parse import urlsplit

import psycopg
import pytest

from tests.system.sites.load import Load
from tests.system.sites.site import free_port, wait_for

CONFIGURATION = """[databases]
{dbname} = host={host} port={port} user={user} {password}
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = {listen_port}
unix_socket_dir =
auth_type = any
pool_mode = transaction
# Each transaction gets another session, as it may on a busy site.
server_round_robin = 1
"""


@pytest.fixture
def pooled(new_site, tmp_path):
    """A blank site that reaches its database through the pooler, and a direct connection to it."""
    site = new_site("postgresql", blank=True)
    pgbouncer = shutil.which("pgbouncer", path=f"{os.environ['PATH']}:/usr/sbin")
    if not pgbouncer:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("There is no pgbouncer on PATH")
    url, port = site.environment["DATABASE_URL"], free_port()
    with psycopg.connect(url, autocommit=True) as direct:
        server = {name: getattr(direct.info, name) for name in ("dbname", "host", "port", "user")}
        password = f"password={direct.info.password}" if direct.info.password else ""
        file = tmp_path / "pgbouncer.ini"
        file.write_text(CONFIGURATION.format(**server, password=password, listen_port=port))
        as_user = ["--user", "nobody"] if os.geteuid() == 0 else []
        site.processes["pooler"] = subprocess.Popen(
            [pgbouncer, "--quiet", *as_user, file], start_new_session=True
        )
        url = urlsplit(url)._replace(netloc=f"{server['user']}@127.0.0.1:{port}").geturl()
        wait_for(lambda: answers(url))
        site.environment["DATABASE_URL"] = url
        yield site, direct


def answers(url):
    with suppress(psycopg.OperationalError), psycopg.connect(url):
        return True


def test_the_site_migrates_serves_and_backs_up_behind_a_pooler(pooled, tmp_path):
    site, direct = pooled
    locks = """SELECT count(*) FROM pg_locks JOIN pg_database ON database = pg_database.oid
        WHERE locktype = 'advisory' AND datname = current_database()"""
    with ThreadPoolExecutor() as pool:
        starts = [pool.submit(site.inside, "written") for _ in range(2)]
        wait_for(lambda: any(start.done() for start in starts))
        try:
            wait_for(lambda: direct.execute(locks).fetchone() == (0,), seconds=30)
        except AssertionError:
            site.kill("pooler")  # or the other process would wait for good
            raise
    assert all(start.result() for start in starts)

    audit = site.inside("open_audit", 1000)
    site.start_healthy("web")
    with Load(site, audit) as load:
        for _ in range(3):
            load.goes_on()
            load.judging_goes_on()
    assert site.inside("written")["answers"] == sorted(load.answers)
    assert "Traceback" not in site.log("web")
    site.geo1000("backup", tmp_path / "site.tar")
    assert "No fault was found." in site.geo1000("check")
