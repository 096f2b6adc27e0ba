"""The floor and the gaps between the compared languages."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TypedDict

import numpy as np

from panels.method.estimator import ALPHA, Difference, Estimate, Floats, Interval

Summary = Callable[[Floats], float]

_tenth_percentile: Summary = partial(np.quantile, q=0.1)
_ninetieth_percentile: Summary = partial(np.quantile, q=0.9)


class Gaps(TypedDict):
    floor: Interval | None
    robust_floor: Interval | None
    bottom_two_mean: Interval | None
    gap: Difference | None
    robust_gap: Difference | None


def floor_and_gaps(estimates: Sequence[Estimate], *, robust: bool = True) -> Gaps:
    """The languages' intervals are widened to hold all at once, since the lowest is picked."""
    if len(estimates) < 2:
        return Gaps(floor=None, robust_floor=None, bottom_two_mean=None, gap=None, robust_gap=None)
    values = np.array([estimate.value for estimate in estimates])
    lows, highs = np.array([estimate.interval(ALPHA / len(estimates)) for estimate in estimates]).T

    def level(summary: Summary) -> Interval:
        return {
            "value": float(summary(values)),
            "low": float(summary(lows)),
            "high": float(summary(highs)),
        }

    def spread(top: Summary, bottom: Summary) -> Difference:
        low = max(0.0, float(top(lows) - bottom(highs)))
        return {
            "value": float(top(values) - bottom(values)),
            "low": low,
            "high": float(top(highs) - bottom(lows)),
            "established": low > 0,
        }

    return {
        "floor": level(min),
        "robust_floor": level(_tenth_percentile) if robust else None,
        "bottom_two_mean": level(lambda scores: sum(sorted(scores)[:2]) / 2),
        "gap": spread(max, min),
        "robust_gap": spread(_ninetieth_percentile, _tenth_percentile) if robust else None,
    }
