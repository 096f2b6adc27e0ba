"""What a budget of checks can be expected to buy, in either kind of audit.

It is tried out: a seeded draw, with made-up verdicts, goes through the card's own code. Which
scores it buys depends on the chances alone, so only the widths rest on a supposition.
"""

import statistics
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from panels.method.draws.checks import check_chances
from panels.method.estimator import Interval
from panels.method.figures.languages import language_figures
from panels.method.figures.scores import population_figures
from panels.method.questions.cells import PRODUCT, Cells
from panels.method.questions.figures import parts_by
from panels.method.study import RATINGS, Study
from panels.method.tally import Tally
from panels.method.vocabulary import SCORED, Outcome

MISTAKES = 0.05  # the share of labels that a plan supposes to be wrong


@dataclass(frozen=True)
class Bought:
    """`scores` out of so many figures, and the middle one of their intervals' widths."""

    scores: int
    out_of: int
    width: float | None


@dataclass(frozen=True)
class BudgetPlan:
    """`checks` is the expected number in all, of which `certain` are made whatever the budget.

    `overall` is of the products' scores, or of the population score.
    """

    budget: float
    checks: float
    certain: int
    overall: Bought
    languages: Bought


def plan_checks(
    study: Study, wave: int, budget: float, weights: Mapping[str, float] | None = None
) -> BudgetPlan:
    chances = check_chances(study, wave, budget, weights)
    if study.header.is_question_audit:
        study = replace(study, observations=study.observations.filter(pl.col("wave") == wave))
    trial = replace(study, observations=_tried(study, chances), ratings=RATINGS.to_frame())
    overall, languages = _scores(trial)
    checks, certain = chances.select(pl.sum("check_chance"), pl.sum("certain")).row(0)
    return BudgetPlan(budget, checks, certain, _bought(overall), _bought(languages))


def _tried(study: Study, chances: pl.DataFrame) -> pl.DataFrame:
    lots, slips = np.random.default_rng(0).random((2, chances.height))
    drawn = chances.select(
        "id", chance="check_chance", drawn=pl.col("check_chance") > lots, wrong=slips < MISTAKES
    )
    passes = pl.col("model_outcome").eq_missing(Outcome.PASS.value) != pl.col("wrong")
    unlabelled = ~pl.col("model_outcome").is_in(SCORED).fill_null(False)
    verdict = pl.when(passes | unlabelled).then(pl.lit("PASS")).otherwise(pl.lit("ISSUE"))
    kept = pl.col("chance").is_null() | pl.col("outcome").eq_missing(Outcome.ACCESS_FAILURE.value)
    return (
        study.completed()
        .join(drawn, on="id", how="left")
        .with_columns(
            outcome=pl.when(kept).then("outcome").otherwise(verdict.cast(pl.Enum(Outcome))),
            check_chance=pl.coalesce("chance", "check_chance"),
            checked=pl.coalesce("drawn", "checked"),
        )
    )


def _scores(study: Study) -> tuple[Sequence[Interval | None], Sequence[Interval | None]]:
    if not study.header.is_question_audit:
        tally = Tally.of(study)
        rows = language_figures(tally)["rows"].values()
        return [population_figures(tally)["population_score"]], [row["score"] for row in rows]
    cells, thresholds = Cells.of(study).table.filter("judged"), study.header.thresholds
    overall, languages = (
        [part.figure(thresholds)["score"] for part in parts_by(cells, by, thresholds).values()]
        for by in (PRODUCT, (*PRODUCT, "language"))
    )
    return overall, languages


def _bought(scores: Sequence[Interval | None]) -> Bought:
    widths = [score["high"] - score["low"] for score in scores if score]
    return Bought(len(widths), len(scores), statistics.median(widths) if widths else None)
