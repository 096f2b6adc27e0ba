"""Whatever was acknowledged survives, however the site's processes die."""

import time
from random import Random

import pytest

from tests.system.sites.load import Load
from tests.system.sites.site import wait_for

PEOPLE = 10_000
KILLS = 20


def assert_nothing_is_lost(site, load):
    with site.client(load.tokens["lead"]) as lead:

        def caught_up():
            figures = lead.get(f"{load.api}/figures/").json()
            return not figures["stale"] and figures["card"]

        assert wait_for(caught_up)["counts"]["rows"] == len(load.answers)
        for job in load.jobs:
            path = f"/api/v1/jobs/{job}/"
            wait_for(lambda path=path: lead.get(path).json()["state"] in ("done", "failed"))
    written = site.inside("written")
    codes = sorted(code for code, _, _ in load.answers)
    assert written["answers"] == sorted(load.answers)
    assert written["screenshots"] == written["logged"] == codes
    assert written["ratings"] == sorted(load.ratings) != []
    assert {written["jobs"][job] for job in load.jobs} == {"done"}
    assert "No fault was found." in site.geo1000("check")


def test_kills_of_web_worker_and_redis_lose_nothing(site_after):
    site, audit = site_after("open_audit", PEOPLE, database="postgresql")
    site.use_redis()
    site.start_healthy("redis")
    site.start("worker")
    site.start("beat")
    site.start_healthy("web")
    random = Random(7)
    blows = ["web", "worker", "redis", "flush"] * (KILLS // 4)
    random.shuffle(blows)
    with Load(site, audit) as load:
        for blow in blows:
            load.goes_on()
            time.sleep(random.random() / 4)
            if blow == "flush":
                site.run("redis-cli", "-p", str(site.redis_port), "flushall")
                continue
            if blow == "worker":
                wait_until_it_works(site, load)
            site.kill(blow)
            if blow == "web":
                site.start_healthy("web")
                continue
            jobs = len(load.jobs)
            load.goes_on()
            wait_for(lambda jobs=jobs: len(load.jobs) > jobs)
            (site.start_healthy if blow == "redis" else site.start)(blow)
        load.goes_on()
    assert_nothing_is_lost(site, load)


def wait_until_it_works(site, load):
    """A worker that is still starting has nothing to lose."""
    path = f"/api/v1/jobs/{wait_for(lambda: load.jobs)[-1]}/"
    with site.client(load.tokens["lead"]) as lead:
        wait_for(lambda: lead.get(path).json()["state"] != "queued")


def test_kills_of_the_embedded_site_lose_nothing(site_after):
    site, audit = site_after("open_audit", PEOPLE)
    site.start_healthy("web")
    random = Random(7)
    with Load(site, audit) as load:
        for kill in range(KILLS):
            load.goes_on()
            if kill % 5 == 0:
                load.judging_goes_on()
            time.sleep(random.random())
            site.kill("web")
            site.start("web")
        load.goes_on()
    assert_nothing_is_lost(site, load)


@pytest.mark.parametrize("database", ["sqlite", "postgresql"])
def test_a_job_that_is_killed_halfway_finishes_after_a_restart(new_site, database):
    site = new_site(database)
    runner = "web"
    if database == "postgresql":
        site.use_redis()
        site.start_healthy("redis")
        runner = "worker"
    site.allow_test_jobs()
    mark = site.folder / "halfway"
    site.inside("enqueue_stalling", str(mark))
    if runner == "worker":
        site.start("beat")
    site.start(runner)
    wait_for(mark.exists)
    site.kill(runner)
    site.start(runner)
    wait_for(lambda: list(site.inside("written")["jobs"].values()) == ["done"])
