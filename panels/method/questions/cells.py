"""From a question audit's rows to its cells, in an order that the rows' order cannot change."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import polars as pl

from panels.method.figures.criteria import JUDGED
from panels.method.figures.mistakes import LABEL_COUNTS
from panels.method.study import CELL, Study
from panels.method.values import settled, sum_values, with_values
from panels.method.vocabulary import SCORED, Outcome

LEAGUE = ("wave", "entity")
PRODUCT = (*LEAGUE, "product")
PAIR = ("language", "question")

_VERDICT = pl.col("verdict")
_VALID = ~pl.col("marked_invalid")
_ARRIVED = _VALID & ~pl.col("missing")
_COUNTS = {
    **{code.value: JUDGED & (pl.col("outcome") == code.value) for code in SCORED},
    "arrived": pl.col("marked_invalid") | _ARRIVED,
    "invalid": pl.col("marked_invalid"),
    "access_failures": _VALID & pl.col("access_failed"),
    "unjudged": _ARRIVED & ~pl.col("access_failed") & pl.col("checked") & _VERDICT.is_null(),
    "identical": pl.col("identical"),
}


@dataclass(frozen=True)
class Cells:
    """`table` has a row for each cell, sorted by `CELL`, with its counts and `sum_values`.

    Its `answers` include the missing ones. A labels-only language has rows there too, for its
    counts alone: they are not `judged`. `rows` are settled, and `ratings` are those that count.
    """

    study: Study
    rows: pl.DataFrame
    table: pl.DataFrame
    ratings: pl.DataFrame

    @classmethod
    def of(cls, study: Study) -> Self:
        tags = [tag for tag, language in study.languages.items() if language.judged]
        judged = pl.col("language").is_in(tags)
        rows = _settled_rows(study, judged)
        places = _planned_cells(rows).sort(CELL)
        found = rows.select(CELL).join(places.with_row_index(), on=CELL, maintain_order="left")
        cell, count = found["index"].to_numpy().astype(np.int64), places.height
        labelled = rows["model_outcome"].is_not_null().any()
        flags = rows.select(**_COUNTS, **(LABEL_COUNTS if labelled else {})).fill_null(False)
        repeats = {tag: study.repeats_in(tag) for tag in study.languages}
        planned = pl.col("language").replace_strict(repeats, return_dtype=pl.Int64)
        table = places.with_columns(
            **sum_values(rows, cell, count),
            **{flag.name: np.bincount(cell[flag.to_numpy()], minlength=count) for flag in flags},
            rows=np.bincount(cell, minlength=count),
            judged=judged,
        ).with_columns(answers=pl.max_horizontal("rows", pl.when("judged").then(planned)))
        rated = rows.filter(_VALID, judged).select("id", "language").with_row_index("observation")
        ratings = study.ratings.rename({"observation": "id"}).join(rated, on="id").drop("id")
        return cls(study, rows, table, ratings)


def _planned_cells(rows: pl.DataFrame) -> pl.DataFrame:
    """A product with a row has a cell wherever any product has one, so none can skip a question."""
    products, pairs = rows.select(PRODUCT).unique(), rows.select(*LEAGUE, *PAIR).unique()
    return products.join(pairs, on=LEAGUE)


def _settled_rows(study: Study, judged: pl.Expr) -> pl.DataFrame:
    """Nothing drops out: whatever cannot be scored is UNKNOWN."""
    rows = study.completed().select(study.schema.names())
    known = {name: rows[name].unique().to_list() for name in ("entity", "product", "question")}
    known["language"] = list(study.languages)
    rows = rows.with_columns(
        # As enums, names sort by their text and are compared as numbers.
        *(pl.col(name).cast(pl.Enum(sorted(names))) for name, names in known.items()),
        marked_invalid=pl.col("invalid").is_not_null(),
        access_failed=pl.col("outcome").eq_missing(Outcome.ACCESS_FAILURE.value),
        check_chance=pl.when(judged).then("check_chance").otherwise(1.0),
    )
    rows = settled(rows)
    counts = judged & _VALID & pl.col("outcome").is_in(SCORED)
    outcome = pl.when(counts).then("outcome").fill_null(Outcome.UNKNOWN.value)
    return with_values(rows.with_columns(outcome=outcome), by_wave=True)
