"""Counts that keep their denominator, and comparison with a threshold."""

from collections.abc import Callable, Iterable, Mapping
from typing import TypedDict

TOLERANCE = 1e-9


class Ratio(TypedDict):
    """The counts are whole, unless they are estimated from checks."""

    numerator: float
    denominator: float
    value: float | None


def ratio(numerator: float, denominator: float) -> Ratio:
    value = numerator / denominator if denominator else None
    return {"numerator": numerator, "denominator": denominator, "value": value}


def reaches(value: float, threshold: float) -> bool:
    """Allow for rounding: 100 equal weights must reach an effective n of 100."""
    return value >= threshold - TOLERANCE


def first_at(
    end: Callable[[Iterable[float]], float],
    values: Mapping[str, float],
    tolerance: float = TOLERANCE,
) -> str:
    """Scores often tie. Rounding must not choose, or a card would fail on another machine."""
    extreme = end(values.values())
    return min(tag for tag, value in values.items() if abs(value - extreme) <= tolerance)
