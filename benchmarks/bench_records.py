"""Import, list, search and export of judged observations over REST, against Label Studio."""

import csv
import io
import json
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from urllib.parse import urlencode

from benchmarks import label_studio
from benchmarks.answers import RARE_WORD, Answer, judged_answers
from benchmarks.harness import Comparison, Measure, Settings, Target, medians, require_same
from benchmarks.label_studio import NAME, Project
from benchmarks.sites import DATABASE, Server, new_site, settle

ROWS = 100_000
# Label Studio takes minutes to export them all, so exports are compared on the first part.
ROWS_EXPORTED = 10_000
PAGE = 100
ROUNDS = 9
BOUNDARY = "geo1000-benchmark"
PAGES = {"plain": {}, "by verdict": {"outcome": "CRITICAL"}, "text search": {"search": RARE_WORD}}


@dataclass(frozen=True)
class Audit:
    server: Server
    address: str

    def add(self, answers: Sequence[Answer]) -> float:
        """The seconds until the job is done."""
        text = io.StringIO()
        csv.writer(text).writerows([Answer._fields, *answers])
        part = 'Content-Disposition: form-data; name="file"; filename="rows.csv"'
        body = f"--{BOUNDARY}\r\n{part}\r\n\r\n{text.getvalue()}\r\n--{BOUNDARY}--\r\n".encode()
        start = time.perf_counter()
        kind = f"multipart/form-data; boundary={BOUNDARY}"
        job = json.loads(self.server.ask(f"{self.address}import/", body, kind))
        while job["state"] not in ("done", "failed"):
            time.sleep(0.1)
            job = self.server.get(f"/api/v1/jobs/{job['id']}/")
        require_same("rows imported", job["result"].get("added", job["errors"]), len(answers))
        return time.perf_counter() - start

    def export(self, repeats: int) -> Measure:
        address = f"{self.address}export/csv/"
        runs = (self.server.measure(lambda: self.server.ask(address)) for _ in range(repeats))
        return min(runs, key=lambda run: run.seconds)


def run(settings: Settings) -> Iterator[Comparison]:
    answers = judged_answers(settings.scaled(ROWS))
    first, rest = answers[: (part := settings.scaled(ROWS_EXPORTED))], answers[part:]
    size = f"{len(answers):,} on {DATABASE}"
    peer = label_studio.new_project(settings)
    with new_site(settings.folder) as site:
        made = site.prepare("steps:empty_audit")
        databases = [site.environment["DATABASE_URL"], *([peer.database] if peer else [])]
        with site.serving() as server:
            address = f"/api/v1/audits/{made['slug']}/observations/"
            audit = Audit(server.with_token(made["token"]), address)
            sides = [audit, peer] if peer else [audit]

            def add(rows: Sequence[Answer]) -> list[float]:
                seconds = [side.add(rows) for side in sides]
                for database in databases:
                    settle(database)
                return seconds

            earlier = add(first)
            small, their_export = audit.export(settings.repeats), peer.export() if peer else None
            _check_export(small, "id", first)
            if their_export:
                _check_export(their_export, "code", first)
            ours, *theirs = (
                Measure(total := sum(parts), rate=f"{len(answers) / total:,.0f} rows/s")
                for parts in zip(earlier, add(rest), strict=True)
            )
            if peer:
                require_same("rows imported", len(answers), peer.count())
            yield Comparison(f"Import of {size}", ours, NAME, next(iter(theirs), None), Target(10))
            for name, filters in PAGES.items():
                work = f"A page out of {size}: {name}"
                yield _compare_page(work, audit, peer, answers, filters)
            yield Comparison(f"CSV export of {part:,}", small, NAME, their_export, Target(50))
            whole = audit.export(settings.repeats)
            _check_export(whole, "id", answers)
            steady = Target(most_time=12, most_memory=1.2 if small.megabytes else 0)
            yield Comparison(f"CSV export of {size}", whole, f"ours of {part:,}", small, steady)


def _compare_page(
    work: str, audit: Audit, peer: Project | None, answers: list[Answer], filters: dict[str, str]
) -> Comparison:
    matching = {
        one.id
        for one in answers
        if filters.get("outcome", one.outcome) == one.outcome
        and filters.get("search", "") in one.answer
    }
    page = f"{audit.address}?{urlencode(filters)}"
    lists = [[row["id"] for row in audit.server.get(page)["results"]]]
    timers = [audit.server.timer(page)]
    if peer:
        lists.append(peer.listed(peer.page(PAGE, **filters)))
        timers.append(peer.server.timer(peer.page(PAGE, **filters)))
    for listed in lists:
        require_same(work, len(matching.intersection(listed)), min(PAGE, len(matching)))
    ours, *theirs = medians(timers, ROUNDS)
    return Comparison(work, ours, NAME, next(iter(theirs), None), Target(5))


def _check_export(export: Measure, key: str, answers: Sequence[Answer]) -> None:
    rows = csv.DictReader(io.StringIO(export.output))
    found = sorted((row[key], row["outcome"], row["answer"]) for row in rows)
    require_same("rows exported", found, sorted((a.id, a.outcome, a.answer) for a in answers))
