"""Method 2's interval, which gains from alike answers and allows for labels and unknowns."""

import math
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from panels.method.estimator import (
    ALPHA,
    REMEMBERED,
    Difference,
    Estimate,
    Floats,
    Interval,
    Sample,
    Weighted,
    beta_interval,
    cut,
    difference,
    interval_size,
    t_ratio,
    unknown_bounds,
)
from panels.method.ratios import TOLERANCE

# A stratum of fewer people shows too little of its variance to be believed.
SMALL_STRATUM = 10


@dataclass(frozen=True, kw_only=True)
class NarrowedEstimate(Estimate):
    """`extra` is what unchecked labels add to 1 ÷ effective n.

    The steps `down` and `up` allow for what a sample of this size can miss altogether, such as a
    rare mistake of the model.
    """

    extra: float
    variance: float
    down: float
    up: float
    unknown_range: tuple[float, float]

    @property
    def size(self) -> float:
        return size_of(self.effective_n, self.extra)

    @property
    def moves(self) -> tuple[float, float]:
        """How far the unknown range reaches below and above the estimate."""
        low, high = self.unknown_range
        return max(0.0, self.value - low), max(0.0, high - self.value)

    def known_interval(self, alpha: float) -> Interval:
        """Before the unknowns move its ends."""
        value = self.value
        low, high = beta_interval(value, self.interval_n, alpha)
        if self.variance < (1 - TOLERANCE) * value * (1 - value) / self.size:
            z = _normal_quantile(alpha)
            low = max(low, value - z * math.sqrt(self.variance + (z * self.down) ** 2))
            high = min(high, value + z * math.sqrt(self.variance + (z * self.up) ** 2))
        return {"value": value, "low": low, "high": high}

    def interval(self, alpha: float = ALPHA) -> tuple[float, float]:
        known, (below, above) = self.known_interval(alpha), self.moves
        return cut(known["low"] - below), cut(known["high"] + above)

    def less(self, other: "NarrowedEstimate", alpha: float) -> Difference:
        """Unknowns are no chance error, so their moves add up in full."""
        known = difference(self.known_interval(alpha), other.known_interval(alpha))
        low = max(-1.0, known["low"] - self.moves[0] - other.moves[1])
        high = min(1.0, known["high"] + self.moves[1] + other.moves[0])
        return {**known, "low": low, "high": high, "established": low > 0 or high < 0}


@dataclass(frozen=True, kw_only=True)
class ValueSample(Sample):
    """People with values in place of passes. The further columns are those of `sum_values`."""

    low: Floats
    high: Floats
    doubt: Floats
    miss_pass: Floats
    miss_other: Floats

    def unknown_totals(self) -> tuple[Floats, Floats]:
        return self.passes + self.low, self.passes + self.high

    def estimates(self) -> dict[int, Estimate]:
        weighted = Weighted(self, self.scored)
        weight, rows = weighted.whole_weights(), weighted.out_of
        means = weighted.means(self.passes)
        centre = np.array(means)[weighted.stratum] if self.apart else means[0]
        spreads = weighted.sums(weight * (self.passes[weighted.kept] / rows - centre) ** 2)
        extras = weighted.sums((weight / rows) ** 2 * self.doubt[weighted.kept])
        variances = weighted.variances(self.passes, SMALL_STRATUM)
        sizes, (people, observations, strata) = weighted.effective_sizes(), weighted.counts()
        heaviest = weighted.largest(weight)
        miss_pass, miss_other = (
            weighted.largest(weight / rows * miss[weighted.kept])
            for miss in (self.miss_pass, self.miss_other)
        )
        bounds = unknown_bounds(self) if self.unknown.any() else {}
        found: dict[int, Estimate] = {}
        for at, score in enumerate(weighted.scores):
            value, variance = cut(means[at]), variances[at]
            ratio = t_ratio(observations[at], people[at] - strata[at])
            found[score] = NarrowedEstimate(
                value,
                math.sqrt(variance),
                people[at],
                sizes[at],
                interval_size(value, variance, size_of(sizes[at], extras[at]), ratio),
                extra=extras[at],
                variance=max(variance / (ratio or 1) ** 2, spreads[at] / sizes[at]),
                down=value * heaviest[at] + miss_pass[at],
                up=(1 - value) * heaviest[at] + miss_other[at],
                unknown_range=bounds.get(score, (value, value)),
            )
        return found


def expected_width(size: float, variance: float, step: float, value: float = 0.5) -> float:
    """For a plan: the width of an interval with no unknowns."""
    found = NarrowedEstimate(
        value,
        math.sqrt(variance),
        0,
        size,
        size,
        extra=0,
        variance=variance,
        down=step,
        up=step,
        unknown_range=(value, value),
    )
    low, high = found.interval()
    return high - low


def size_of(effective_n: float, extra: float) -> float:
    return 1 / (1 / effective_n + extra)


@lru_cache(REMEMBERED)
def _normal_quantile(alpha: float) -> float:
    from scipy.special import ndtri  # Slow to import, and many commands compute no figure.

    return float(ndtri(1 - alpha / 2))
