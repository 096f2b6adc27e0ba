"""A study folder as a live audit in a new PostgreSQL database, by the quickest way there is."""

from io import BytesIO
from pathlib import Path
from typing import Any

import polars as pl
from django.db import connection
from django.db.models import Model

from benchmarks.answers import judged_answers
from benchmarks.studies import WAVES
from geo1000.lifecycle.freezing.actions import freeze
from panels.audits.models import Audit
from panels.audits.waves import close_wave, open_wave
from panels.core.models import User
from panels.countries.models import Cell
from panels.fieldwork.models import Observation, ObservationText, Participant
from panels.judging.models import Rating
from tests.factories import make_draft

# Beside the study's own rows, this share again waits for judges.
WAITING = 0.02
RATED_TWICE = 0.2
# Ids start from 1 in a new database, so a row's place is its id.
PLACE = pl.int_range(1, pl.len() + 1)


def store_study(folder: Path, count: int, lead: User) -> Audit:
    audit = _fielded(pl.read_csv(folder / "frame.csv"), lead)
    judged = pl.read_csv(folder / "observations.csv", infer_schema=False, n_rows=count)
    waiting = judged.head(max(100, round(count * WAITING))).with_columns(
        pl.col("id", "participant") + "w", outcome=None, error=None, drift=None
    )
    rows = pl.concat([judged, waiting]).with_columns(
        pl.col("outcome", "error", "drift", "invalid").fill_null(""), audit=audit.pk, place=PLACE
    )
    with connection.cursor() as cursor:
        # Skips the guards and the checks of foreign keys, in this connection only.
        cursor.execute("SET session_replication_role = replica")
        _store(rows)
        cursor.execute("RESET session_replication_role")
        cursor.execute("VACUUM ANALYZE")
    return audit


def _fielded(frame: pl.DataFrame, lead: User) -> Audit:
    """Frozen, with its last wave open."""
    some = pl.col("country").is_first_distinct() | pl.col("language").is_first_distinct()
    cells = {(country, tag): people for country, tag, people in frame.filter(some).iter_rows()}
    audit: Audit = make_draft(lead, cells=cells, waves=WAVES, people_per_wave=1000)
    others = frame.filter(~some).iter_rows(named=True)
    Cell.objects.bulk_create(Cell(audit=audit, **cell) for cell in others)
    for code, people in frame.group_by("country").agg(pl.sum("population")).iter_rows():
        audit.country_set.filter(code=code).update(population=people)
    freeze(audit, actor=lead)
    for wave in audit.wave_set.all():
        open_wave(wave, actor=lead)
        if wave.number < WAVES:
            close_wave(audit.wave_set.get(pk=wave.pk), actor=lead, reason="Benchmark")
    return audit


def _store(rows: pl.DataFrame) -> None:
    unjudged = pl.col("outcome") == ""
    _copy(Participant, rows.select("audit", pseudonym="participant"))
    observations = rows.drop("id", "place").with_columns(
        code=rows["id"],
        participant=rows["place"],
        awaits_judges=unjudged,
        origin=pl.lit(Observation.Origin.IMPORT.value),
        digest=pl.lit("0" * 64),
    )
    _copy(Observation, observations)
    [sample] = judged_answers(1)
    texts = {"prompt": pl.lit(sample.prompt), "answer": pl.lit(sample.answer)}
    _copy(ObservationText, rows.filter(unjudged).select(observation="place", **texts))
    rated = rows.filter(~unjudged, pl.col("outcome") != "ACCESS_FAILURE").select(
        "audit", "outcome", "error", "drift", observation="place", imported=True
    )
    for judge, share in (("first", 1), ("second", RATED_TWICE)):
        _copy(Rating, rated.head(round(len(rated) * share)).with_columns(judge_label=pl.lit(judge)))


def _copy(model: type[Model], rows: pl.DataFrame) -> None:
    fields: list[Any] = [f for f in model._meta.concrete_fields if f != model._meta.auto_field]
    blank = model()
    columns = {
        field.column: field.name if field.name in rows else pl.lit(_default(field, blank))
        for field in fields
    }
    text = BytesIO()
    rows.select(**columns).write_csv(text, include_header=False)
    target = f"{model._meta.db_table} ({', '.join(columns)})"
    with connection.cursor() as cursor, cursor.copy(f"COPY {target} FROM STDIN CSV") as copy:
        copy.write(text.getbuffer())


def _default(field: Any, blank: Model) -> str | None:
    value = field.value_from_object(blank)
    return None if value is None else str(value)
