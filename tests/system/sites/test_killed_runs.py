"""However a run's processes die, each answer is stored once, and the cap holds."""

import signal
import subprocess
from contextlib import suppress
from itertools import count
from random import Random

import httpx
import psycopg
import pytest

from tests.system.sites.site import COMPOSE, wait_for

MODULE = "tests.system.sites.collecting"
AT_ONCE = 4  # for each of two products
AN_ANSWER = 0.15  # US dollars


@pytest.fixture
def server(provider_server):
    """No two of its answers are alike, so one that was stored twice would show."""
    numbers = count()
    provider_server.text = lambda asked: f"Answer {next(numbers)}."
    provider_server.delay = 0.4
    return provider_server


class Lead:
    def __init__(self, site, server, *, answers, cap=None):
        made = site.inside("scheduled_audit", server.url, answers, AT_ONCE, cap, module=MODULE)
        self.site, (self.api, self.token) = site, made

    def send(self, path, body=None):
        with self.site.client(self.token) as client, suppress(httpx.TransportError):
            method = "GET" if body is None else "POST"
            return client.request(method, self.api + path, json=body).raise_for_status().json()
        return None

    def start(self):
        self.send("/runs/", wait_for(lambda: self.send("/quotes/1/")))

    def run_when(self, state):
        return wait_for(lambda: (run := self.send("/runs/1/")) and run["state"] == state and run)


def goes_on(server):
    """Past a whole round of requests, so that some replies have been stored."""
    enough = len(server.received) + 2 * AT_ONCE + 1
    wait_for(lambda: len(server.received) >= enough)


def assert_each_is_stored_once(site, server, planned, most_in_flight):
    stored = site.inside("collected", module=MODULE)
    assert len(set(stored["codes"])) == len(set(stored["texts"])) == stored["receipts"] == planned
    assert 0 < len(server.received) - planned <= stored["repeated"] <= most_in_flight
    assert "No fault was found." in site.geo1000("check")


def test_twenty_kills_of_web_workers_and_redis(new_site, server, monkeypatch):
    site = new_site("postgresql")
    site.use_redis()
    site.environment["GEO1000_WORKERS"] = "1"
    few = [part.replace("=8", "=2") for part in COMPOSE["worker"]["command"]]
    for worker in ("first", "second"):
        monkeypatch.setitem(COMPOSE, worker, {"command": [*few, f"--hostname={worker}"]})
    # Enough to last through the kills, on a slow machine too.
    lead = Lead(site, server, answers=2000, cap=(cap := 1990 * AN_ANSWER))
    site.start_healthy("redis")
    for service in ("web", "beat", "first", "second"):
        site.start(service)
    server.delay = 1
    lead.start()

    def in_flight(worker):
        query = """SELECT count(*) FROM collecting_pendingrequest JOIN collecting_collector AS c
            ON c.id = collector_id WHERE c.parent = %s"""
        return database.execute(query, [site.processes[worker].pid]).fetchone()[0]

    blows = ["web", "redis", "first", "second"] * 5
    Random(7).shuffle(blows)
    with psycopg.connect(site.environment["DATABASE_URL"], autocommit=True) as database:
        wait_for(lambda: in_flight("first") and in_flight("second"))
        goes_on(server)
        assert server.peak == 2 * AT_ONCE
        for blow in blows:
            if blow in ("first", "second"):
                wait_for(lambda blow=blow: in_flight(blow))
            site.kill(blow)
            site.start(blow)
            if blow in ("web", "redis"):
                goes_on(server)
        wait_for(lambda: in_flight("first") and in_flight("second"))
    server.delay = 0.01

    paused = lead.run_when("paused")
    assert "cap" in [lane["pause"] for lane in paused["connections"]]
    assert len(server.received) * AN_ANSWER <= paused["cost"] + paused["unseen_cost"] <= cap
    lead.send("/collection-plan/cap/", {"max_cost": None})
    lead.send("/runs/1/resume/", {})
    done = lead.run_when("done")
    assert {cause for lane in done["connections"] for cause in lane["failures"]} == {"lost"}
    assert_each_is_stored_once(site, server, 2000, 10 * 2 * AT_ONCE)


def test_one_process_carries_on_after_a_kill_but_its_restored_copy_does_not(
    new_site, server, tmp_path
):
    site = new_site()
    lead = Lead(site, server, answers=200)
    site.start("web")
    lead.start()
    for _ in range(2):
        goes_on(server)
        site.kill("web")
        site.start("web")
    site.kill("web")
    site.geo1000("backup", tmp_path / "site.tar")

    lead.site = copy = new_site()
    assert "Runs are paused" in copy.geo1000("restore", tmp_path / "site.tar", "--keep-tokens")
    copy.start("web")
    asked = len(server.received)
    lanes = lambda: lead.run_when("paused")["connections"]  # noqa: E731
    wait_for(lambda: not any(lane["in_flight"] for lane in lanes()))  # Its collector has been by.
    assert {lane["pause"] for lane in lanes()} == {"restored"}
    assert lead.send("/collection-plan/")["scheduled_by"] is None
    assert len(server.received) == asked
    copy.kill("web")

    lead.site, server.delay = site, 0.01
    site.start("web")
    lead.run_when("done")
    assert_each_is_stored_once(site, server, 200, 2 * 2 * AT_ONCE)


def test_the_command_finishes_what_a_kill_or_an_interrupt_left(new_site, server):
    site = new_site(blank=True)
    site.geo1000("init", "--questions", "audit")
    settings = site.folder / "audit/audit.toml"
    text = settings.read_text().replace("http://127.0.0.1:8080/v1", server.url)
    settings.write_text(text.replace("repeats = 4", "repeats = 20"))
    for blow in (signal.SIGKILL, signal.SIGINT):
        command = ["geo1000", "run", "audit", "--yes"]
        with subprocess.Popen(command, env=site.environment, cwd=site.folder) as process:
            goes_on(server)
            process.send_signal(blow)
    server.delay = 0
    assert "120 of 120" in site.geo1000("run", "audit", "--yes")
    assert_each_is_stored_once(site, server, 120, 2 * 8)
