"""From labels and checks to values, which take the place of passes in method 2.

Their mean is right on average however bad the model is. A bad model only widens the interval.
"""

import numpy as np
import polars as pl

from panels.method.estimator import Floats, Integers
from panels.method.vocabulary import SCORED, Outcome

CHANCE = pl.col("check_chance")
SAMPLED = CHANCE < 1
_OUTCOME, _CHECKED = pl.col("outcome"), pl.col("checked")
_SCORED, _PASSED = _OUTCOME.is_in(SCORED), _OUTCOME.eq_missing(Outcome.PASS.value)
_PASS_SIDE = pl.col("model_outcome").eq_missing(Outcome.PASS.value)
# What `sum_values` reads.
VALUE_COLUMNS = ("outcome", "model_outcome", "check_chance", "value")


def is_sampled(rows: pl.DataFrame) -> bool:
    return bool((rows["check_chance"] < 1).any())


def settled(observations: pl.DataFrame) -> pl.DataFrame:
    """Each row with the outcome that counts, and with people's own in `verdict`.

    A verdict that was not drawn is no random sample, so that row keeps its label. A row with a
    chance under 1 never drops out, since only the checked ones would be found wanting.
    """
    if not is_sampled(observations):
        return observations.with_columns(verdict="outcome", checked=True)
    failed = _OUTCOME.eq_missing(Outcome.ACCESS_FAILURE.value)
    lost = SAMPLED & (pl.col("invalid").is_not_null() | failed)
    drawn = _CHECKED | ~SAMPLED
    # Only a criterion can lack a label here, which puts the row on the failing side.
    label = pl.col("model_outcome").fill_null(Outcome.ISSUE.value)
    unknown = pl.lit(Outcome.UNKNOWN.value, pl.Enum(Outcome))
    return observations.with_columns(
        *(pl.when(drawn & ~lost).then(name).alias(name) for name in ("error", "drift")),
        verdict=pl.when(~lost).then("outcome"),
        outcome=pl.when(lost).then(unknown).when(drawn).then("outcome").otherwise(label),
        invalid=pl.when(~lost).then("invalid"),
        check_chance=pl.when(lost & ~drawn).then(1.0).otherwise(CHANCE),
        checked=drawn | lost,
    )


def with_values(rows: pl.DataFrame, *, by_wave: bool = False) -> pl.DataFrame:
    """Settled rows that count, with their `value`. An UNKNOWN has that of a failure."""
    if not is_sampled(rows):
        return rows.with_columns(value=_PASSED.cast(pl.Float64))
    side = _PASS_SIDE.cast(pl.Int64) + (2 * pl.col("wave").cast(pl.Int64) if by_wave else 0)
    sides, telling, passed = rows.select(
        side=side, telling=SAMPLED & _CHECKED & _SCORED, passed=_PASSED
    ).get_columns()
    at, checks = sides.to_numpy(), np.bincount(sides.to_numpy(), telling.to_numpy())
    passes = np.bincount(at, (telling & passed).to_numpy()) + np.arange(len(checks)) % 2
    guess, y = pl.lit(pl.Series((passes / (checks + 1))[at])), _PASSED.cast(pl.Float64)
    corrected = guess + (y - guess) / CHANCE
    return rows.with_columns(
        value=pl.when(~SAMPLED).then(y).when(_CHECKED).then(corrected).otherwise(guess)
    )


def sum_values(rows: pl.DataFrame, unit: Integers, units: int) -> dict[str, Floats]:
    """For each unit, a person or a cell, sums over its responses. `unit` gives each row's.

    `passes` and `squares` (about the unit's mean) are of the scored values, and `low` and `high`
    of the UNKNOWN ones had they failed or passed. `doubt` is the sum of 1/chance − 1 over the
    scored rows, and each `miss` is the largest of those on one side.
    """
    table = rows.select("value", CHANCE, scored=_SCORED, side=_PASS_SIDE, unit=unit)
    # A sum of fractions depends on their order in its last bits, and a card must not.
    table = table.sort("value", "check_chance") if is_sampled(rows) else table.sort("value")
    value, chance, scored, side, at = (column.to_numpy() for column in table)

    def total(values: Floats) -> Floats:
        return np.bincount(at, values, units).astype(np.float64)

    doubt = (1 / chance - 1) * scored
    largest = np.zeros(2 * units)
    np.maximum.at(largest, 2 * at + side, doubt)
    passes, count, low = total(value * scored), total(scored), total(value * ~scored)
    return {
        "passes": passes,
        "scored": count,
        "unknown": total(~scored),
        "low": low,
        "high": low + total(~scored / chance),
        "doubt": total(doubt),
        "miss_pass": largest[1::2],
        "miss_other": largest[::2],
        "squares": total((value - (passes / np.maximum(count, 1))[at]) ** 2 * scored),
    }
