"""Which of a wave's labelled answers people check, and with what chance."""

import hmac
import math
from collections.abc import Mapping
from hashlib import sha256

import numpy as np
import polars as pl

from panels.method.estimator import Floats
from panels.method.study import CELL, Study
from panels.method.vocabulary import SCORED, SURVEY_PANELS, Outcome

# A chance has six decimals, so that it is the same in a database, a file and a spreadsheet.
STEPS = 10**6
_LABEL = pl.col("model_outcome")


def check_chances(
    study: Study, wave: int, budget: float, weights: Mapping[str, float] | None = None
) -> pl.DataFrame:
    """The `id` and `check_chance` of each answer in the wave's draw, and whether it is `certain`.

    The budget is the expected number of checks besides the certain ones. `weights` are the
    entities', 1 by default. Answers that enter no score are left out: the missing, the invalid and
    those of labels-only languages. No verdict is read.
    """
    if not 0 < budget < math.inf or not all(weight > 0 for weight in (weights or {}).values()):
        raise ValueError("the budget and the weights must be above 0")
    judged = [tag for tag, language in study.languages.items() if language.judged]
    rows = study.completed().filter(
        pl.col("wave") == wave, pl.col("invalid").is_null(), pl.col("language").is_in(judged)
    )
    critical = _LABEL.eq_missing(Outcome.CRITICAL.value)
    if study.header.is_question_audit:
        rows = rows.filter(~pl.col("missing"))
        certain = critical & (pl.col("id") == pl.col("id").min().over(*CELL, critical))
    else:
        rows = rows.with_columns(product=pl.lit(""), entity=pl.lit(""))
        certain = critical | ~pl.col("panel").is_in(SURVEY_PANELS)
    failed = pl.col("outcome").eq_missing(Outcome.ACCESS_FAILURE.value)
    share = ("language", "product", "entity")
    rows = rows.select(
        "id",
        pl.col(share).cast(pl.String),
        certain=certain | failed | ~_LABEL.is_in(SCORED).fill_null(False),
        passed=_LABEL.eq_missing(Outcome.PASS.value),
    )
    weight = pl.col("entity").replace_strict(weights or {}, default=1, return_dtype=pl.Float64)
    shares = (
        rows.filter(~pl.col("certain"))
        .group_by(share)
        .agg(rows=pl.len().cast(pl.Float64), passes=pl.sum("passed").cast(pl.Float64))
        .sort(share)
        .with_columns(weight=weight / weight.sum().over("language", "product"))
    )
    size, passes, claim = (shares[name].to_numpy() for name in ("rows", "passes", "weight"))
    of_pass = _chance_of_a_pass(_allotted(budget, claim, size), passes, size - passes)
    rows = rows.join(shares.select(*share, chance=of_pass), on=share, how="left")
    chance = (pl.col("chance") * pl.when("passed").then(1).otherwise(2)).clip(upper_bound=1)
    chance = pl.when("certain").then(1.0).otherwise(chance)
    return rows.select("id", "certain", check_chance=chance).sort("id")


def _allotted(budget: float, claims: Floats, sizes: Floats) -> Floats:
    """In proportion to the claims. What a share cannot use goes to the others."""
    allotted, left, claimed = sizes.copy(), budget, claims.sum()
    for at in np.argsort(sizes / claims, kind="stable"):
        allotted[at] = min(sizes[at], left * claims[at] / max(claimed, claims[at]))
        left, claimed = left - allotted[at], claimed - claims[at]
    return allotted


def _chance_of_a_pass(checks: Floats, passes: Floats, others: Floats) -> Floats:
    """Any other label has twice this chance, up to 1."""
    chance = np.maximum(checks / (passes + 2 * others), (checks - others) / np.maximum(passes, 1))
    return np.asarray(np.clip(np.round(chance * STEPS), 1, STEPS) / STEPS, dtype=np.float64)


def digest_of(secret: str) -> str:
    return sha256(secret.encode()).hexdigest()


def is_drawn(secret: str, place: int, chance: float) -> bool:
    """Apart from every other row's, and whatever the answer says."""
    lot = hmac.digest(secret.encode(), str(place).encode(), "sha256")
    return int.from_bytes(lot[:6]) < chance * 2**48


def draw_checks(chances: pl.DataFrame, secret: str) -> pl.DataFrame:
    """The result of `check_chances`, with `checked`.

    A row's lot goes by its place among the ids with a chance under 1. A public study replaces the
    ids but keeps their order, so anyone can repeat the draw.
    """
    ordered = chances.sort("id")
    rows = ordered.select((pl.col("check_chance") < 1).cum_sum().alias("place"), "check_chance")
    lots = [is_drawn(secret, *row) for row in rows.iter_rows()]
    return ordered.with_columns(checked=pl.Series(lots, dtype=pl.Boolean))
