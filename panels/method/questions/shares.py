"""The share of answers that show something, such as a wrong claim or a name, with its interval."""

from collections.abc import Sequence

import polars as pl

from panels.method.estimator import ALPHA, Interval
from panels.method.figures.scores import assessed
from panels.method.questions.estimates import Key, across_questions, estimates_by
from panels.method.study import Thresholds

HITS, SCORED = pl.col("hits"), pl.col("scored")


def shares_by(
    cells: pl.DataFrame, by: Sequence[str], thresholds: Thresholds
) -> dict[Key, Interval]:
    """On these questions, as a score is estimated. A share that a score's rules withhold is absent.

    Each cell has its planned `answers`, those `scored`, the `hits` among them, and `identical`.
    """
    if cells.is_empty():
        return {}
    zeros = ("unknown", "low", "high", "doubt", "miss_pass", "miss_other")
    hits = HITS.cast(pl.Float64)
    sums = cells.with_columns(
        passes=hits, squares=hits - hits**2 / SCORED, **dict.fromkeys(zeros, pl.lit(0.0))
    )
    shares: dict[Key, Interval] = {}
    for key, found in estimates_by(sums, by).items():
        if assessed(found, *found.unknown_range, thresholds).estimate:
            low, high = found.interval()
            shares[key] = {"value": found.value, "low": low, "high": high}
    return shares


def share_across_questions(cells: pl.DataFrame, share: Interval) -> dict[str, float] | None:
    """What other questions like these would give. It contains the share's own interval."""
    columns = cells.select(HITS / SCORED, pl.col("question").cast(pl.String).rank("dense"))
    means, question = (column.to_numpy() for column in columns)
    if not (wider := across_questions(means, question.astype("int64"), ALPHA)):
        return None
    return {"low": min(wider[0], share["low"]), "high": max(wider[1], share["high"])}
