"""A published card against the site's own empty view, over one connection to `geo1000 serve`."""

import os
import socket
import statistics
import subprocess
import time
from collections.abc import Iterator
from http.client import HTTPConnection

from benchmarks.harness import GEO1000, Comparison, Measure, Settings
from benchmarks.studies import write_study

HOST = "127.0.0.1"
REQUESTS = 1000
MOST_TIMES_SLOWER = 1.5


def run(settings: Settings) -> Iterator[Comparison]:
    study = settings.folder / "study"
    write_study(study, 20_000, languages_per_country=6)
    # Always the embedded database: a published card could never be removed from a real one.
    environment = os.environ | {
        "GEO1000_DATA_DIR": str(settings.folder / "data"),
        "DATABASE_URL": "",
        "REDIS_URL": "",
    }
    load = [*GEO1000, "load", study, "--publish"]
    slug = subprocess.run(load, env=environment, capture_output=True, text=True, check=True).stdout
    with socket.create_server((HOST, 0)) as free:
        port = free.getsockname()[1]
    serve = [*GEO1000, "serve", "--port", str(port)]
    with subprocess.Popen(serve, env=environment, stdout=subprocess.PIPE) as server:
        try:
            assert server.stdout
            server.stdout.readline()
            connection = HTTPConnection(HOST, port)
            pairs = [
                (_seconds(connection, f"/cards/{slug.strip()}/"), _seconds(connection, "/healthz"))
                for _ in range(REQUESTS)
            ]
        finally:
            server.terminate()
    card, empty = (Measure(statistics.median(times)) for times in zip(*pairs, strict=True))
    yield Comparison("A public card", card, "`/healthz`", empty, round(1 / MOST_TIMES_SLOWER, 2))


def _seconds(connection: HTTPConnection, address: str) -> float:
    start = time.perf_counter()
    connection.request("GET", address, headers={"Accept-Encoding": "gzip"})
    response = connection.getresponse()
    response.read()
    assert response.status == 200
    return time.perf_counter() - start
