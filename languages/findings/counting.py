"""The counts of each finding, as the snapshot keeps them."""

from typing import Any

import polars as pl

from languages.findings.answers import cited_answers
from panels.audits.models import Audit
from panels.core.database.bulk import select_frame
from panels.method.study import Study
from panels.method.vocabulary import SCORED, Outcome

NO_FACT = 0  # stands for the fact's id in a finding's key
CELL = ["country", "language"]
ANSWERS = pl.col("answers").sum()
CRITICAL = pl.col("answers").filter(pl.col("outcome") == Outcome.CRITICAL.value).sum()


def count_findings(audit: Audit, study: Study) -> list[dict[str, Any]]:
    """Each has its `key` and three tables, kept by column so that they are quick to read."""
    counts = _scored_answers(audit, study)
    scored = counts.group_by(*CELL, "wave").agg(scored=ANSWERS)
    failing = counts.filter(pl.col("outcome") != Outcome.PASS.value)
    return [
        {
            "key": key,
            "places": _places(rows).to_dict(as_series=False),
            "waves": _waves(rows, scored).to_dict(as_series=False),
            "shares": _shares(rows).to_dict(as_series=False),
        }
        for (key,), rows in failing.group_by("key")
    ]


def _scored_answers(audit: Audit, study: Study) -> pl.DataFrame:
    eligible = [code for code, country in study.countries.items() if country.eligible]
    scored = study.observations.filter(
        pl.col("invalid").is_null(),
        pl.col("outcome").is_in(SCORED),
        pl.col("country").is_in(eligible),
    )
    cited = select_frame(cited_answers(audit, fact__isnull=False), {"id": "code", "key": "fact"})
    return (
        scored.join(cited.cast({"key": pl.Int64}), on="id", how="left")
        .group_by(pl.col("key").fill_null(NO_FACT), *CELL, "wave", "outcome")
        .len("answers")
        .cast(dict.fromkeys(CELL, pl.String))
    )


def _places(rows: pl.DataFrame) -> pl.DataFrame:
    places = rows.group_by(CELL).agg(ANSWERS, critical=CRITICAL)
    return places.sort("answers", *CELL, descending=[True, False, False])


def _waves(rows: pl.DataFrame, scored: pl.DataFrame) -> pl.DataFrame:
    """From the first wave that shows it. One that asked nobody in its cells says nothing."""
    there = scored.join(rows, on=CELL, how="semi").filter(pl.col("wave") >= rows["wave"].min())
    asked = there.group_by("wave").agg(pl.col("scored").sum())
    found = rows.group_by("wave").agg(ANSWERS)
    return found.join(asked, on="wave", how="right").fill_null(0).sort("wave")


def _shares(rows: pl.DataFrame) -> pl.DataFrame:
    return rows.group_by("language", "wave").agg(ANSWERS).sort("language", "wave")
