"""Products against each other, and against themselves a wave earlier."""

from collections.abc import Mapping
from itertools import combinations
from typing import NamedTuple

import numpy as np
import polars as pl

from panels.method.estimator import ALPHA, Floats, Integers
from panels.method.figures.scores import Range, assessed
from panels.method.questions.cells import PAIR, PRODUCT
from panels.method.questions.estimates import Key, across_questions, estimates_by
from panels.method.questions.shapes import AcrossQuestions, Comparison, Rank
from panels.method.second_estimator import NarrowedEstimate
from panels.method.study import CELL, Thresholds


class Contender(NamedTuple):
    """A product that has a score, with each cell's mean and question in order of `PAIR`."""

    estimate: NarrowedEstimate
    means: Floats
    question: Integers

    def across_questions(self) -> Range | None:
        if not (across := across_questions(self.means, self.question, ALPHA)):
            return None
        low, high = self.estimate.interval()
        return {"low": min(low, across[0]), "high": max(high, across[1])}

    def less(self, other: "Contender", alpha: float) -> Comparison:
        first = self.estimate.less(other.estimate, alpha)
        wider: AcrossQuestions | None = None
        if across := across_questions((1 + self.means - other.means) / 2, self.question, alpha):
            low, high = min(first["low"], 2 * across[0] - 1), max(first["high"], 2 * across[1] - 1)
            wider = {"low": low, "high": high, "established": low > 0 or high < 0}
        return {**first, "across_questions": wider}


def contenders(cells: pl.DataFrame, thresholds: Thresholds) -> dict[Key, Contender]:
    """By `PRODUCT`, from judged cells that are sorted by `CELL`."""
    estimates = estimates_by(cells, PRODUCT)
    mean = pl.when(pl.col("scored") > 0).then(pl.col("passes") / pl.col("scored"))
    means = cells.select(*PRODUCT, pl.col("question").to_physical(), mean=mean)
    return {
        key: Contender(found, own["mean"].to_numpy(), own["question"].to_numpy().astype(np.int64))
        for key, own in means.partition_by(PRODUCT, as_dict=True).items()
        if (found := estimates.get(key))
        and assessed(found, *found.unknown_range, thresholds).estimate
    }


def league(products: Mapping[str, Contender]) -> dict[str, dict[str, Comparison]]:
    """Each product less each other, at a level at which all the differences hold together."""
    pairs = list(combinations(sorted(products), 2))
    against: dict[str, dict[str, Comparison]] = {name: {} for name in products}
    for first, second in pairs:
        against[first][second] = products[first].less(products[second], ALPHA / len(pairs))
        against[second][first] = _reversed(against[first][second])
    return against


def rank(against: Mapping[str, Comparison]) -> Rank:
    ahead_of_it = sum(one["high"] < 0 for one in against.values())
    behind_it = sum(one["low"] > 0 for one in against.values())
    return {"best": 1 + ahead_of_it, "worst": 1 + len(against) - behind_it}


def changes(
    cells: pl.DataFrame, scored: Mapping[Key, Contender], thresholds: Thresholds
) -> dict[Key, Comparison]:
    """On the earlier wave's questions, so that neither a new nor a dropped one is a change."""
    earlier = cells.select(pl.col("wave") + 1, *PRODUCT[1:], *PAIR, "answers")
    again = earlier.join(cells.drop("answers"), on=CELL, how="left", maintain_order="left")
    return {
        (wave, *names): later.less(scored[wave - 1, *names], ALPHA)
        for (wave, *names), later in contenders(again.fill_null(0), thresholds).items()
        if (wave - 1, *names) in scored
    }


def _reversed(one: Comparison) -> Comparison:
    across = one["across_questions"]
    return {
        "value": 0.0 - one["value"],
        "low": -one["high"],
        "high": -one["low"],
        "established": one["established"],
        "across_questions": across and {**across, "low": -across["high"], "high": -across["low"]},
    }
