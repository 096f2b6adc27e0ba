"""The scores of sets of cells: on these questions, and across questions like them."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
import polars as pl

from panels.method.estimator import Floats, Integers, cut, estimate, interval_size
from panels.method.second_estimator import NarrowedEstimate, ValueSample, size_of

Key = tuple[Any, ...]
FEWEST_QUESTIONS = 10


def estimates_by(cells: pl.DataFrame, by: Sequence[str]) -> dict[Key, NarrowedEstimate]:
    """For each set of cells that has a scored row. Those cells weigh the same.

    The questions are fixed, so only the spread within each cell is chance.
    """
    first = cells.select(by).with_row_index().select(pl.first("index").over(by)).to_series()
    starts, figure = np.unique(first.to_numpy(), return_inverse=True)
    ranges = _unknown_ranges(cells, figure)
    kept = cells["scored"].to_numpy() > 0
    figure, count = figure[kept], len(starts)

    def column(name: str) -> Floats:
        return cells[name].to_numpy()[kept].astype(np.float64)

    def total(values: Floats) -> list[float]:
        return list(map(float, np.bincount(figure, values, count)))

    def largest(values: Floats) -> list[float]:
        found = np.zeros(count)
        np.maximum.at(found, figure, values)
        return list(map(float, found))

    sizes = np.bincount(figure, minlength=count)
    weight, rows = 1 / sizes[figure], column("scored")
    mean = column("passes") / rows
    single = (rows == 1) | (column("identical") > 0)
    independent = np.where(single, 1, rows)
    means = (np.bincount(figure, mean, count) / np.maximum(sizes, 1)).tolist()
    within = column("squares") / np.maximum(rows - 1, 1) / rows
    variances = total(weight**2 * np.where(single, (mean - np.array(means)[figure]) ** 2, within))
    inverses = total(weight**2 / independent)
    extras = total((weight / rows) ** 2 * column("doubt"))
    heaviest = largest(weight / independent)
    miss_pass, miss_other = (
        largest(weight / rows * column(name)) for name in ("miss_pass", "miss_other")
    )
    estimates = {}
    for at, key in enumerate(cells.select(by)[starts].iter_rows()):
        if sizes[at]:
            value, variance, effective_n = cut(means[at]), variances[at], 1 / inverses[at]
            estimates[key] = NarrowedEstimate(
                value,
                math.sqrt(variance),
                int(sizes[at]),
                effective_n,
                interval_size(value, variance, size_of(effective_n, extras[at]), 1.0),
                extra=extras[at],
                variance=variance,
                down=heaviest[at] + miss_pass[at],
                up=heaviest[at] + miss_other[at],
                unknown_range=ranges[at],
            )
    return estimates


def _unknown_ranges(cells: pl.DataFrame, figure: Integers) -> list[tuple[float, float]]:
    passes, answers = pl.col("passes"), pl.col("answers")
    missing = answers - pl.col("scored") - pl.col("unknown")
    ends = cells.select(
        low=(passes + pl.col("low")) / answers, high=(passes + pl.col("high") + missing) / answers
    )
    lows, highs = (np.bincount(figure, end.to_numpy()) / np.bincount(figure) for end in ends)
    return list(zip(map(cut, lows.tolist()), map(cut, highs.tolist()), strict=True))


def across_questions(means: Floats, question: Integers, alpha: float) -> tuple[float, float] | None:
    """Each question stands as a person, and its cells as that person's rows. NaN is no score."""
    kept = ~np.isnan(means)
    cells = np.bincount(question[kept])
    asked = np.flatnonzero(cells)
    if len(asked) < FEWEST_QUESTIONS:
        return None
    zeros, nothing = np.zeros(len(asked), dtype=np.int64), np.zeros(len(asked))
    found = estimate(
        ValueSample(
            stratum=zeros,
            stratum_share=nothing + 1,
            group=np.arange(len(asked)),
            group_population=cells[asked].astype(np.float64),
            people=zeros + 1,
            passes=np.bincount(question[kept], means[kept])[asked],
            scored=cells[asked],
            unknown=zeros,
            low=nothing,
            high=nothing,
            doubt=nothing,
            miss_pass=nothing,
            miss_other=nothing,
        )
    )
    assert found
    return found.interval(alpha)
