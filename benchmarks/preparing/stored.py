"""A study folder as a live audit."""

from pathlib import Path

import polars as pl

from benchmarks.answers import judged_answers
from benchmarks.preparing.filling import BATCH, add_answers, analyze, unguarded
from benchmarks.studies import WAVES
from geo1000.lifecycle.freezing.actions import freeze
from panels.audits.models import Audit
from panels.audits.waves import close_wave, open_wave
from panels.core.models import User
from panels.countries.models import Cell
from tests.factories import make_draft

# Beside the study's own rows, this share again waits for judges.
WAITING = 0.02


def store_study(folder: Path, count: int, lead: User) -> Audit:
    audit = _fielded(pl.read_csv(folder / "frame.csv"), lead)
    judged = pl.read_csv(folder / "observations.csv", infer_schema=False, n_rows=count)
    [sample] = judged_answers(1)
    waiting = judged.head(max(100, round(count * WAITING))).with_columns(
        pl.col("id", "participant") + "w",
        **dict.fromkeys(["outcome", "error", "drift"]),
        prompt=pl.lit(sample.prompt),
        answer=pl.lit(sample.answer),
    )
    rows = pl.concat([judged, waiting], how="diagonal_relaxed").cast({"wave": pl.Int64})
    with unguarded():
        for batch in rows.iter_slices(BATCH):
            add_answers(audit, batch, lead)
    analyze()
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
