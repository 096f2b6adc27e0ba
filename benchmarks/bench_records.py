"""Import, list, search and export of judged observations, over REST."""

import csv
import io
import json
import random
import statistics
import subprocess
import sys
import time
from collections.abc import Iterator
from dataclasses import dataclass
from http.client import HTTPConnection
from string import ascii_lowercase

from benchmarks.harness import Comparison, Measure, Settings
from benchmarks.sites import POSTGRES, new_site, serving

ROWS = 100_000
PEER = "Label Studio"
PAGE = 100
REQUESTS = 15
BOUNDARY = "geo1000-benchmark"
CELLS = [("US", "en"), ("TR", "tr"), ("EG", "ar")]
# In one answer of a thousand, so that filling a page of 100k rows reads them all.
RARE_WORD = "astrolabe"
PAGES = {"plain": "", "by verdict": "outcome=CRITICAL", "text search": f"search={RARE_WORD}"}


@dataclass(frozen=True)
class Client:
    connection: HTTPConnection
    token: str

    def ask(self, path: str, file: bytes | None = None) -> bytes:
        headers, body = {"Authorization": f"Bearer {self.token}"}, None
        if file:
            headers["Content-Type"] = f"multipart/form-data; boundary={BOUNDARY}"
            part = 'Content-Disposition: form-data; name="file"; filename="rows.csv"'
            body = f"--{BOUNDARY}\r\n{part}\r\n\r\n".encode() + file
            body += f"\r\n--{BOUNDARY}--\r\n".encode()
        self.connection.request("POST" if file else "GET", f"/api/v1/{path}", body, headers)
        response = self.connection.getresponse()
        content = response.read()
        assert response.status < 300, content
        return content

    def timed(self, path: str) -> tuple[float, bytes]:
        start = time.perf_counter()
        content = self.ask(path)
        return time.perf_counter() - start, content


def run(settings: Settings) -> Iterator[Comparison]:
    rows = int(ROWS * settings.scale)
    size = f"{rows:,} on {'PostgreSQL' if POSTGRES else 'SQLite'}"
    file = judged_rows(rows)
    with new_site(settings.folder) as environment:
        prepare = [sys.executable, "-m", "benchmarks._audit"]
        slug, token = subprocess.check_output(prepare, env=environment, text=True).split()
        address = f"audits/{slug}/observations/"
        with serving(environment) as connection:
            client = Client(connection, token)
            yield Comparison(
                f"Import of {size}", _import(client, address, file, rows), PEER, None, 10
            )
            for name, query in PAGES.items():
                runs = [client.timed(f"{address}?{query}") for _ in range(REQUESTS)]
                assert len(json.loads(runs[0][1])["results"]) >= min(PAGE, rows // 1000)
                median = Measure(statistics.median(seconds for seconds, _ in runs))
                yield Comparison(f"A page out of {size}: {name}", median, PEER, None, 5)
            exports = (client.timed(f"{address}export/csv/") for _ in range(settings.repeats))
            seconds, content = min(exports)
            assert content.count(b"\n") == rows + 1
            yield Comparison(f"CSV export of {size}", Measure(seconds), PEER, None, 50)


def judged_rows(count: int) -> bytes:
    """An 80-character prompt and a 600-character answer each, the same on every run."""
    draw = random.Random(1)
    words = ["".join(draw.choices(ascii_lowercase, k=draw.randint(4, 9))) for _ in range(5_000)]
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(["id", "country", "language", "outcome", "drift", "prompt", "answer"])
    for number in range(count):
        [outcome] = draw.choices(["PASS", "ISSUE", "CRITICAL"], [90, 8, 2])
        answer = " ".join(draw.choices(words, k=120))[:600]
        if not number % 1000:
            answer = f"{answer[: 599 - len(RARE_WORD)]} {RARE_WORD}"
        prompt = " ".join(words[:16])[:80]
        writer.writerow([number, *draw.choice(CELLS), outcome, "MATCHED_LANGUAGE", prompt, answer])
    return text.getvalue().encode()


def _import(client: Client, address: str, file: bytes, rows: int) -> Measure:
    start = time.perf_counter()
    job = json.loads(client.ask(f"{address}import/", file))
    while job["state"] not in ("done", "failed"):
        time.sleep(0.2)
        job = json.loads(client.ask(f"jobs/{job['id']}/"))
    assert job["result"].get("added") == rows, job["errors"]
    return Measure(time.perf_counter() - start)
