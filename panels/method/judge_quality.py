"""How well each judge rates, and when that is evidence of carelessness.

A flag is a likelihood ratio of a careless judge to a careful one (Wald's sequential test). By
Ville's inequality, it ever reaches `ODDS` for at most one in `ODDS` careful judges, however often
a lead looks. There are three such tests, so at most 1 in 20 is flagged by any.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from math import log
from statistics import median
from typing import Any, NamedTuple

import polars as pl

from panels.method.estimator import ALPHA, Difference, Interval, beta_interval, difference
from panels.method.vocabulary import Code, Outcome
from panels.tables.faults import N_

ODDS = 60
HURRIED_SECONDS = 5
# One item in so many is gold: at first, and once a judge has met `EARLY_GOLD` in a language.
EARLY_SPACING, LATER_SPACING = 4, 10
EARLY_GOLD = 10


class Flag(Code):
    PASSES_ERRORS = "passes_errors", N_("Passes wrong answers")
    OFTEN_WRONG = "often_wrong", N_("Often wrong")
    HURRIED = "hurried", N_("Very fast")


class Test(NamedTuple):
    """How often a careful judge at most makes some mistake, and how often a careless one does."""

    careful: float
    careless: float

    def rejects(self, mistakes: int, chances: int) -> bool:
        evidence = mistakes * log(self.careless / self.careful)
        evidence += (chances - mistakes) * log((1 - self.careless) / (1 - self.careful))
        return evidence >= log(ODDS)


PASSING_AN_ERROR = Test(0.25, 0.9)
WRONG_SIDE_OF_PASS = Test(0.1, 0.4)
WRONG_OUTCOME = Test(0.2, 0.7)


class Share(Interval):
    count: float
    of: int


@dataclass(frozen=True)
class Tally:
    """One judge's counts. Beside several peers, an answer counts by the share of them."""

    gold: int = 0
    gold_right: int = 0
    compared: int = 0
    agreed: float = 0
    passed: int = 0
    peers_passed: float = 0
    # Gold items, and answers whose verdict another judge had a part in.
    known: int = 0
    wrong_outcome: int = 0
    wrong_side: int = 0
    errors: int = 0
    errors_passed: int = 0

    @property
    def flags(self) -> list[Flag]:
        raised = {
            Flag.PASSES_ERRORS: PASSING_AN_ERROR.rejects(self.errors_passed, self.errors),
            Flag.OFTEN_WRONG: WRONG_SIDE_OF_PASS.rejects(self.wrong_side, self.known)
            or WRONG_OUTCOME.rejects(self.wrong_outcome, self.known),
        }
        return [flag for flag in raised if raised[flag]]

    @property
    def gold_accuracy(self) -> Share | None:
        return share(self.gold_right, self.gold)

    @property
    def agreement(self) -> Share | None:
        return share(self.agreed, self.compared)

    @property
    def pass_rate(self) -> Share | None:
        return share(self.passed, self.compared)

    @property
    def peers_pass_rate(self) -> Share | None:
        return share(self.peers_passed, self.compared)

    @property
    def leniency(self) -> Difference | None:
        """Its interval ignores that both rated the same answers, and so errs on the wide side."""
        own, peers = self.pass_rate, self.peers_pass_rate
        return difference(own, peers) if own and peers else None


def tallies(ratings: pl.DataFrame, by: Sequence[str]) -> dict[tuple[Any, ...], Tally]:
    """`ratings` has one row for each judge and answer, with its `outcome` and the `right` one.

    `answer` is empty for a gold item. A rating that no longer `stands` is nobody's peer.
    """
    outcome, right, stands = pl.col("outcome"), pl.col("right"), pl.col("stands").cast(pl.Int64)
    is_gold, passes = pl.col("answer").is_null(), outcome == Outcome.PASS.value
    rows = ratings.with_columns(
        peers=pl.when(is_gold).then(0).otherwise(stands.sum().over("answer") - stands),
        alike=stands.sum().over("answer", "outcome") - stands,
        passing=(stands * passes).sum().over("answer") - stands * passes,
    )
    peers = pl.col("peers")
    known = (is_gold | (peers > 0)) & (right != Outcome.UNKNOWN.value)
    error = known & (right != Outcome.PASS.value)
    counts = rows.group_by(by).agg(
        gold=is_gold.sum(),
        gold_right=(is_gold & (outcome == right)).sum(),
        compared=(peers > 0).sum(),
        agreed=(pl.col("alike") / peers).filter(peers > 0).sum(),
        passed=(passes & (peers > 0)).sum(),
        peers_passed=(pl.col("passing") / peers).filter(peers > 0).sum(),
        known=known.sum(),
        wrong_outcome=(known & (outcome != right)).sum(),
        wrong_side=(known & (passes != (right == Outcome.PASS.value))).sum(),
        errors=error.sum(),
        errors_passed=(error & passes).sum(),
    )
    return {row[: len(by)]: Tally(*row[len(by) :]) for row in counts.iter_rows()}


def share(count: float, of: int) -> Share | None:
    if not of:
        return None
    low, high = beta_interval(count / of, of)
    return {"count": count, "of": of, "value": count / of, "low": low, "high": high}


def pace(seconds: Sequence[float]) -> Interval | None:
    """The median, between two order statistics. Fewer than six times give no such interval."""
    from scipy.special import bdtr  # Slow to import, and the judges' queue never needs it.

    ordered, size = sorted(seconds), len(seconds)
    outside = int((bdtr(range(size // 2), size, 0.5) <= ALPHA / 2).sum()) if size > 1 else 0
    if not outside:
        return None
    return {"value": median(ordered), "low": ordered[outside - 1], "high": ordered[-outside]}


def is_hurried(seconds: Interval | None) -> bool:
    return seconds is not None and seconds["high"] < HURRIED_SECONDS


def gold_spacing(met: int) -> int:
    return EARLY_SPACING if met < EARLY_GOLD else LATER_SPACING
