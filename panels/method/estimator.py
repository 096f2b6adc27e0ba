"""The one estimator behind every score: a stratified, weighted mean of people's pass rates."""

import math
from dataclasses import dataclass
from typing import TypedDict

import numpy as np
from numpy.typing import NDArray
from scipy.special import betaincinv, stdtrit

from panels.method.ratios import TOLERANCE

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]
Flags = NDArray[np.bool_]

ALPHA = 0.05
LONE_PERSON_VARIANCE = 0.25  # the most that a share can vary
NO_VARIANCE = 1e-15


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
    """Each position stands for `people` people who are alike in everything else."""

    stratum: Integers
    stratum_share: Floats
    group: Integers
    group_population: Floats
    people: Integers
    passes: Integers
    scored: Integers
    unknown: Integers


@dataclass(frozen=True)
class Estimate:
    value: float
    se: float
    people: int
    effective_n: float
    interval_n: float

    def interval(self, alpha: float = ALPHA) -> tuple[float, float]:
        return beta_interval(self.value, self.interval_n, alpha)

    def score(self) -> Score:
        low, high = self.interval()
        return {"value": self.value, "se": self.se, "low": low, "high": high}


def estimate(sample: Sample) -> Estimate | None:
    """None when nobody has a scored observation."""
    if not sample.scored.any():
        return None
    weighted = _Weighted(sample, sample.scored)
    value, variance = weighted.mean(sample.passes), weighted.variance(sample.passes)
    effective_n, people = weighted.effective_n(), int(weighted.people.sum())
    degrees_of_freedom = people - len(weighted.share)
    interval_n = effective_n
    if variance > NO_VARIANCE and TOLERANCE < value < 1 - TOLERANCE and degrees_of_freedom >= 1:
        # Korn and Graubard's size. Uncapped, it undercovers when a few people carry much weight.
        observations = int((sample.people * sample.scored).sum())
        t_ratio = stdtrit(observations - 1, 1 - ALPHA / 2) / stdtrit(
            degrees_of_freedom, 1 - ALPHA / 2
        )
        interval_n = min(effective_n, value * (1 - value) / variance * float(t_ratio) ** 2)
    return Estimate(value, math.sqrt(variance), people, effective_n, interval_n)


def unknown_bounds(sample: Sample) -> tuple[float, float]:
    """The score had every UNKNOWN failed, and had every one passed."""
    weighted = _Weighted(sample, sample.scored + sample.unknown)
    return weighted.mean(sample.passes), weighted.mean(sample.passes + sample.unknown)


def beta_interval(value: float, size: float, alpha: float = ALPHA) -> tuple[float, float]:
    """Clopper and Pearson's interval, for a size that need not be a whole number."""
    passed, failed = size * value, size * (1 - value)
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


class _Weighted:
    """The people with something `out_of` which to pass, with weights that sum to 1 by stratum."""

    def __init__(self, sample: Sample, out_of: Integers) -> None:
        self.kept = np.flatnonzero(out_of)
        self.out_of, self.people = out_of[self.kept], sample.people[self.kept]
        _, first, self.stratum = np.unique(
            sample.stratum[self.kept], return_index=True, return_inverse=True
        )
        share = sample.stratum_share[self.kept[first]]
        self.share = share / math.fsum(share)
        group = sample.group[self.kept]
        weight = sample.group_population[self.kept] / np.bincount(group, self.people)[group]
        self.weight = weight / self._by_stratum(weight)[self.stratum]

    def mean(self, passes: Integers) -> float:
        y = passes[self.kept] / self.out_of
        return min(1.0, math.fsum(self.share * self._by_stratum(self.weight * y)))

    def variance(self, passes: Integers) -> float:
        y = passes[self.kept] / self.out_of
        deviation = y - self._by_stratum(self.weight * y)[self.stratum]
        squares = self._by_stratum((self.weight * deviation) ** 2)
        size = np.bincount(self.stratum, self.people)
        within = np.where(size > 1, squares * size / np.maximum(size - 1, 1), LONE_PERSON_VARIANCE)
        return math.fsum(self.share**2 * within)

    def effective_n(self) -> float:
        """Kish's, in people."""
        return 1 / math.fsum(self.share**2 * self._by_stratum(self.weight**2))

    def _by_stratum(self, values: Floats) -> Floats:
        return np.asarray(np.bincount(self.stratum, self.people * values), dtype=np.float64)
