"""The 95% interval of a mean whose values lie between known bounds."""

from math import sqrt
from typing import TypedDict

import polars as pl

Z = 1.959963984540054  # The normal distribution's 0.975 quantile.


class Moments(TypedDict):
    n: int
    total: float
    squares: float


class Mean(TypedDict):
    value: float
    low: float
    high: float
    n: int


def moments(values: pl.Expr) -> pl.Expr:
    values = values.cast(pl.Float64)
    return pl.struct(n=values.count(), total=values.sum(), squares=(values * values).sum())


def bounded_mean(sample: Moments, lowest: float, highest: float) -> Mean | None:
    """Agresti and Coull's interval, extended from 0-or-1 values to any bounded ones.

    About two imagined cases at each bound keep a small or uniform sample from looking certain.
    They also pull the centre inwards, which loses coverage near a bound, so the margin is laid
    around the plain mean as well.
    """
    if sample["n"] == 0:
        return None
    imagined = Z**2 / 2
    n = sample["n"] + 2 * imagined
    centre = (sample["total"] + imagined * (lowest + highest)) / n
    variance = (sample["squares"] + imagined * (lowest**2 + highest**2)) / n - centre**2
    margin = Z * sqrt(max(variance, 0) / n)
    value = sample["total"] / sample["n"]
    return Mean(
        value=value,
        low=max(lowest, min(centre, value) - margin),
        high=min(highest, max(centre, value) + margin),
        n=sample["n"],
    )


class Difference(Mean):
    higher: int
    lower: int
    established: bool


def paired_difference(first: pl.Series, second: pl.Series, span: float = 1) -> Difference | None:
    """Second minus first, case by case, for values from 0 to `span`."""
    change = (second.cast(pl.Float64) - first.cast(pl.Float64)).rename("change")
    mean = bounded_mean(change.to_frame().select(moments(pl.col("change"))).item(), -span, span)
    if mean is None:
        return None
    return Difference(
        **mean,
        higher=int((change > 0).sum()),
        lower=int((change < 0).sum()),
        established=mean["low"] > 0 or mean["high"] < 0,
    )
