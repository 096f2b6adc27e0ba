"""A site of a million observations: backup and restore beside PostgreSQL's tools, and the rest."""

import csv
from collections.abc import Iterator
from pathlib import Path

from benchmarks.answers import Answer, judged_answers
from benchmarks.harness import GEO1000, Comparison, Result, Settings, Target, require_same
from benchmarks.sites import POSTGRES, new_site, settle

OBSERVATIONS = 1_000_000
IMPORT_MEGABYTES = 600
FULL_BUNDLE = "POST /api/v1/audits/{audit}/full-bundle/"


def run(settings: Settings) -> Iterator[Comparison | Result]:
    count = settings.scaled(OBSERVATIONS)
    if not POSTGRES:
        yield Comparison(f"Upkeep of {count:,} on PostgreSQL", None, "", None, Target())
        return
    yield from _stored(settings.folder, count)
    yield _import(settings.folder, count)


def _stored(folder: Path, count: int) -> Iterator[Comparison | Result]:
    backup, dump, twice = folder / "backup.tar", folder / "dump", Target(most_time=2)
    with new_site(folder) as site, new_site(folder) as ours, new_site(folder) as theirs:
        site.prepare("growing:grown_site", count)
        settle(database := site.environment["DATABASE_URL"])
        copying = site.run(*GEO1000, "backup", backup)
        dumping = site.run("pg_dump", "--format=custom", f"--file={dump}", database)
        yield Comparison(f"Backup of {count:,}", copying, "`pg_dump`", dumping, twice)
        for work, measure in [
            ("`check`", site.run(*GEO1000, "check")),
            ("Full bundle", site.measure("timing:long_request", FULL_BUNDLE)),
        ]:
            yield Result(f"{work} of {count:,}", str(measure), "", "", "", "", None)
        restoring = ours.run(*GEO1000, "restore", backup)
        loading = theirs.run("pg_restore", f"--dbname={theirs.environment['DATABASE_URL']}", dump)
        work = f"Restore of {count:,}, with its `check`"
        yield Comparison(work, restoring, "`pg_restore`", loading, twice)


def _import(folder: Path, count: int) -> Result:
    with (path := folder / "observations.csv").open("w", newline="") as file:
        csv.writer(file).writerows([Answer._fields, *judged_answers(count)])
    with new_site(folder) as site:
        site.prepare("steps:empty_audit")
        measure = site.measure("steps:timed_import", path)
        require_same("records stored", site.prepare("steps:stored"), [count, 0])
    most, met = f"≤ {IMPORT_MEGABYTES} MB", measure.megabytes <= IMPORT_MEGABYTES
    return Result(f"Import of {count:,}", str(measure), "", "", "", most, met)
