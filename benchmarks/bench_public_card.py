"""A published card against the site's own empty view, over one connection to `geo1000 serve`."""

import statistics
import subprocess
import time
from collections.abc import Iterator
from http.client import HTTPConnection

from benchmarks.harness import GEO1000, Comparison, Measure, Settings
from benchmarks.sites import new_site, serving
from benchmarks.studies import write_study

REQUESTS = 1000
MOST_TIMES_SLOWER = 1.5


def run(settings: Settings) -> Iterator[Comparison]:
    study = settings.folder / "study"
    write_study(study, 20_000, languages_per_country=6)
    with new_site(settings.folder) as environment:
        load = [*GEO1000, "load", study, "--publish"]
        slug = subprocess.check_output(load, env=environment, text=True).strip()
        with serving(environment) as connection:
            pairs = [
                (_seconds(connection, f"/cards/{slug}/"), _seconds(connection, "/healthz"))
                for _ in range(REQUESTS)
            ]
    card, empty = (Measure(statistics.median(times)) for times in zip(*pairs, strict=True))
    yield Comparison("A public card", card, "`/healthz`", empty, round(1 / MOST_TIMES_SLOWER, 2))


def _seconds(connection: HTTPConnection, address: str) -> float:
    start = time.perf_counter()
    connection.request("GET", address, headers={"Accept-Encoding": "gzip"})
    response = connection.getresponse()
    response.read()
    assert response.status == 200
    return time.perf_counter() - start
