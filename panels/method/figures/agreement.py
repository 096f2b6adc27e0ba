"""How far judges agree, by language."""

from collections import Counter, defaultdict
from fractions import Fraction
from typing import TypedDict

import polars as pl

from panels.method.ratios import Ratio, ratio
from panels.method.vocabulary import Outcome

# (ratings of the observation, one judge's outcome, a later judge's outcome): how many such pairs
Pairs = Counter[tuple[int, str, str]]


class Agreement(TypedDict):
    rated: int
    raw: Ratio
    alpha: float | None
    kappa: float | None


def agreement_by_language(ratings: pl.DataFrame) -> dict[str, Agreement]:
    """`ratings` has the columns language, observation, judge and outcome.

    Only observations with two or more ratings enter the measures; `raw` is the share of them on
    which all judges agree.
    """
    if ratings.is_empty():
        return {}
    ratings = ratings.drop_nulls("outcome").with_columns(size=pl.len().over("observation"))
    starts = pl.col("observation").is_first_distinct()
    rated = ratings.filter(starts).group_by("language").len("rated")
    ratings = ratings.filter(pl.col("size") > 1).sort("observation", "judge", "outcome")
    # Counting the outcomes before each rating finds every pair without listing them.
    earlier = ratings.with_columns(start=starts).with_columns(map(_earlier, Outcome))
    pairs: dict[str, Pairs] = defaultdict(Counter)
    sums = earlier.group_by("language", "size", "outcome").agg(pl.col(*Outcome).sum())
    for language, size, second, *counts in sums.iter_rows():
        for first, count in zip(Outcome, counts, strict=True):
            pairs[language][size, first, second] = count

    outcome = pl.col("outcome").to_physical()
    twice_rated = (
        ratings.group_by("language", "observation")
        .agg(unanimous=outcome.min() == outcome.max())
        .group_by("language")
        .agg(pl.len(), pl.col("unanimous").sum())
    )
    totals = rated.join(twice_rated, on="language", how="left").fill_null(0)
    return {
        language: {
            "rated": count,
            "raw": ratio(unanimous, repeated),
            "alpha": _krippendorff_alpha(pairs[language]),
            "kappa": _cohen_kappa(pairs[language]),
        }
        for language, count, repeated, unanimous in sorted(totals.iter_rows())
    }


def _earlier(code: Outcome) -> pl.Expr:
    """How many earlier ratings of the same observation have this outcome."""
    matches = (pl.col("outcome") == code.value).cast(pl.Int64)
    so_far = matches.cum_sum() - matches
    return (so_far - pl.when("start").then(so_far).forward_fill()).alias(code.value)


def _krippendorff_alpha(pairs: Pairs) -> float | None:
    """For nominal values. Undefined when every rating is the same."""
    values: dict[str, Fraction] = defaultdict(Fraction)
    disagreements = Fraction()
    for (size, first, second), count in pairs.items():
        weight = Fraction(count, size - 1)
        values[first] += weight
        values[second] += weight
        disagreements += 2 * weight * (first != second)
    total = sum(values.values())
    by_chance = total**2 - sum(count**2 for count in values.values())
    return float(1 - (total - 1) * disagreements / by_chance) if by_chance else None


def _cohen_kappa(pairs: Pairs) -> float | None:
    """With more than two judges the pairs are pooled, and each observation counts once."""
    firsts: dict[str, Fraction] = defaultdict(Fraction)
    seconds: dict[str, Fraction] = defaultdict(Fraction)
    disagreements = Fraction()
    for (size, first, second), count in pairs.items():
        weight = Fraction(2 * count, size * (size - 1))
        firsts[first] += weight
        seconds[second] += weight
        disagreements += weight * (first != second)
    total = sum(firsts.values())
    by_chance = total**2 - sum(count * seconds[code] for code, count in firsts.items())
    return float(1 - total * disagreements / by_chance) if by_chance else None
