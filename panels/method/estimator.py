"""The one estimator behind every score: a stratified, weighted mean of people's pass rates."""

import math
from dataclasses import dataclass, field
from functools import lru_cache
from typing import TypedDict

import numpy as np
from numpy.typing import NDArray

from panels.method.ratios import TOLERANCE

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]
Flags = NDArray[np.bool_]
Numbers = Integers | Floats

ALPHA = 0.05
LONE_PERSON_VARIANCE = 0.25  # the most that a share can vary
NO_VARIANCE = 1e-15
WHOLE = 0
# Thousands of cells ask for the same few quantiles.
REMEMBERED = 2**14


class Interval(TypedDict):
    value: float
    low: float
    high: float


class Score(Interval):
    se: float


class Difference(Interval):
    established: bool


@dataclass(frozen=True)
class Sample:
    """Each position stands for `people` people who are alike in everything else.

    With `apart`, each stratum is a score of its own, so that thousands are estimated in one pass.
    """

    stratum: Integers
    stratum_share: Floats
    group: Integers
    group_population: Floats
    people: Integers
    passes: Numbers
    scored: Integers
    unknown: Integers
    apart: bool = field(default=False, kw_only=True)

    def estimates(self) -> dict[int, "Estimate"]:
        weighted = Weighted(self, self.scored)
        figures = map(
            _estimate,
            map(cut, weighted.means(self.passes)),
            weighted.variances(self.passes),
            weighted.effective_sizes(),
            *weighted.counts(),
        )
        return dict(zip(weighted.scores, figures, strict=True))

    def unknown_totals(self) -> tuple[Numbers, Numbers]:
        """The passes had every UNKNOWN failed, and had every one passed."""
        return self.passes, self.passes + self.unknown


@dataclass(frozen=True)
class Estimate:
    value: float
    se: float
    people: int
    effective_n: float
    interval_n: float

    @property
    def size(self) -> float:
        """How many independent, judged answers the estimate is worth."""
        return self.effective_n

    def interval(self, alpha: float = ALPHA) -> tuple[float, float]:
        return beta_interval(self.value, self.interval_n, alpha)

    def score(self) -> Score:
        low, high = self.interval()
        return {"value": self.value, "se": self.se, "low": low, "high": high}


def estimate(sample: Sample) -> Estimate | None:
    """None when nobody has a scored observation."""
    return estimates(sample).get(WHOLE)


def estimates(sample: Sample) -> dict[int, Estimate]:
    """Under `WHOLE` or, where the strata stand apart, under each that has a scored observation."""
    return sample.estimates() if sample.scored.any() else {}


def _estimate(
    value: float, variance: float, effective_n: float, people: int, observations: int, strata: int
) -> Estimate:
    interval_n = interval_size(value, variance, effective_n, t_ratio(observations, people - strata))
    return Estimate(value, math.sqrt(variance), people, effective_n, interval_n)


def interval_size(value: float, variance: float, most: float, ratio: float | None) -> float:
    """Korn and Graubard's size. Uncapped, it undercovers when a few people carry much weight."""
    if ratio and variance > NO_VARIANCE and TOLERANCE < value < 1 - TOLERANCE:
        return min(most, value * (1 - value) / variance * ratio**2)
    return most


def t_ratio(observations: int, degrees_of_freedom: int) -> float | None:
    if degrees_of_freedom < 1:
        return None
    return _t_quantile(observations - 1) / _t_quantile(degrees_of_freedom)


def cut(share: float) -> float:
    return min(1.0, max(0.0, share))


@lru_cache(REMEMBERED)
def _t_quantile(degrees_of_freedom: int) -> float:
    from scipy.special import stdtrit  # Slow to import, and many commands compute no figure.

    return float(stdtrit(degrees_of_freedom, 1 - ALPHA / 2))


def unknown_bounds(sample: Sample) -> dict[int, tuple[float, float]]:
    """Each score had every UNKNOWN failed, and had every one passed."""
    weighted = Weighted(sample, sample.scored + sample.unknown)
    lows, highs = (map(cut, weighted.means(passes)) for passes in sample.unknown_totals())
    return dict(zip(weighted.scores, zip(lows, highs, strict=True), strict=True))


@lru_cache(REMEMBERED)
def beta_interval(value: float, size: float, alpha: float = ALPHA) -> tuple[float, float]:
    """Clopper and Pearson's interval, for a size that need not be a whole number."""
    passed, failed = size * value, size * (1 - value)
    from scipy.special import betaincinv

    low = 0.0 if value <= TOLERANCE else betaincinv(passed, failed + 1, alpha / 2)
    high = 1.0 if value >= 1 - TOLERANCE else betaincinv(passed + 1, failed, 1 - alpha / 2)
    return float(low), float(high)


def difference(first: Interval, second: Interval) -> Difference:
    """`first` less `second`, for scores from different people, by Newcombe's square-and-add.

    It builds on the scores' own intervals, so it stays honest at 0 and 1, where the standard
    error is zero.
    """
    value = first["value"] - second["value"]
    low = value - math.hypot(first["value"] - first["low"], second["high"] - second["value"])
    high = value + math.hypot(first["high"] - first["value"], second["value"] - second["low"])
    return {"value": value, "low": low, "high": high, "established": low > 0 or high < 0}


class Weighted:
    """The people with something `out_of` which to pass, with weights that sum to 1 by stratum."""

    def __init__(self, sample: Sample, out_of: Integers) -> None:
        self.kept = np.flatnonzero(out_of)
        self.out_of, self.people = out_of[self.kept], sample.people[self.kept]
        strata, first, self.stratum = np.unique(
            sample.stratum[self.kept], return_index=True, return_inverse=True
        )
        share = sample.stratum_share[self.kept[first]]
        self.apart = sample.apart
        self.scores: list[int] = strata.tolist() if self.apart else [WHOLE]
        self.share = share / np.array(self._by_score(share))
        group = sample.group[self.kept]
        weight = sample.group_population[self.kept] / np.bincount(group, self.people)[group]
        self.weight = weight / self._by_stratum(weight)[self.stratum]

    def whole_weights(self) -> Floats:
        """Each person's weight in the score, rather than in the stratum."""
        return np.asarray(self.share[self.stratum] * self.weight, dtype=np.float64)

    def sums(self, values: Floats) -> list[float]:
        return self._by_score(self._by_stratum(values))

    def largest(self, values: Floats) -> list[float]:
        found = np.zeros(len(self.scores))
        np.maximum.at(found, self.stratum * self.apart, values)
        return list(map(float, found))

    def means(self, passes: Numbers) -> list[float]:
        y = passes[self.kept] / self.out_of
        return self._by_score(self.share * self._by_stratum(self.weight * y))

    def variances(self, passes: Numbers, small_stratum: int = 2) -> list[float]:
        """Under `small_stratum` people, a stratum varies at least as much as a coin would."""
        y = passes[self.kept] / self.out_of
        deviation = y - self._by_stratum(self.weight * y)[self.stratum]
        squares = self._by_stratum((self.weight * deviation) ** 2)
        size = np.bincount(self.stratum, self.people)
        least = np.where(size < small_stratum, LONE_PERSON_VARIANCE / size, 0)
        within = np.maximum(squares * size / np.maximum(size - 1, 1), least)
        return self._by_score(self.share**2 * within)

    def effective_sizes(self) -> list[float]:
        """Kish's, in people."""
        squares = self._by_score(self.share**2 * self._by_stratum(self.weight**2))
        return [1 / total for total in squares]

    def counts(self) -> list[list[int]]:
        """People, observations and strata."""
        people = self._by_stratum(np.ones(len(self.people)))
        by_stratum = people, self._by_stratum(self.out_of.astype(float)), np.ones(len(people))
        return [list(map(round, self._by_score(count))) for count in by_stratum]

    def _by_score(self, by_stratum: Floats) -> list[float]:
        return by_stratum.tolist() if self.apart else [math.fsum(by_stratum)]

    def _by_stratum(self, values: Floats) -> Floats:
        return np.asarray(np.bincount(self.stratum, self.people * values), dtype=np.float64)
