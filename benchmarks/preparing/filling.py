"""Filling an audit with many answers and their ratings, as an import stores them."""

from collections.abc import Iterator
from contextlib import contextmanager

import polars as pl
from django.db import connection, transaction

from panels.audits.models import Audit
from panels.core.database.bulk import insert_rows
from panels.core.database.guards import drop_guards, install_guards
from panels.core.models import Job, User
from panels.fieldwork.record_rules import LABELS
from panels.judging.models import Rating
from panels.observations.imports.storing import store_observations

BATCH = 50_000
RATED_TWICE = 0.2
OPTIONAL = ("observed_at", "invalid", "tags", *LABELS)


@contextmanager
def unguarded() -> Iterator[None]:
    with transaction.atomic():
        drop_guards()
        yield
        connection.check_constraints()  # PostgreSQL alters no table while checks are pending.
        install_guards()


def add_answers(audit: Audit, rows: pl.DataFrame, actor: User) -> None:
    """Of new people. Each judged answer gets a rating, and some a second."""
    absent = dict.fromkeys(name for name in OPTIONAL if name not in rows)
    rows = rows.with_columns(**absent, links=pl.lit(None, pl.List(pl.String)))
    rows = rows.with_columns(awaits_judges=pl.col("outcome").cast(pl.String).fill_null("") == "")
    store_observations(audit, rows, {}, actor, Job())
    newest = audit.observations.order_by("-pk").values_list("pk", "outcome", "error", "drift")
    rated = [row for row in newest[: rows.height] if row[1] not in ("", "ACCESS_FAILURE")][::-1]
    for judge, share in (("first", 1), ("second", RATED_TWICE)):
        insert_rows(
            Rating,
            ["audit", "imported", "judge_label", "observation", "outcome", "error", "drift"],
            ((audit.pk, True, judge, *one) for one in rated[: round(len(rated) * share)]),
        )
    audit.log("observations.imported", actor=actor, added=rows.height)
    audit.log("ratings.imported", actor=actor, added=len(rated) + round(len(rated) * RATED_TWICE))


def analyze() -> None:
    with connection.cursor() as cursor:
        cursor.execute("ANALYZE" if connection.vendor == "sqlite" else "VACUUM ANALYZE")
