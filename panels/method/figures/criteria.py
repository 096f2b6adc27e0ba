"""A criterion is scored as the outcome is, with PASS meaning that an answer does not fail it."""

from collections import Counter
from dataclasses import replace
from typing import TypedDict

import polars as pl

from panels.method.figures.agreement import Agreement, agreement_by_language
from panels.method.study import NOT_APPLICABLE, Criterion, Study, level_column, model_level_column
from panels.method.vocabulary import SCORED, Outcome

# Of settled rows: people's verdict counts, and is one that can be scored.
JUDGED = pl.col("checked") & pl.col("outcome").is_in(SCORED)


class Level(TypedDict):
    level: str
    fails: bool


class CriterionScale(TypedDict):
    name: str
    scale: list[Level]
    levels: dict[str, int]
    agreement: dict[str, Agreement]


def judged_by(study: Study, key: str) -> Study:
    """The study with this criterion in place of the outcome. The chances stay the outcome's."""
    criterion, level, outcome = study.criteria[key], level_column(key), pl.col("outcome")
    observations = study.completed().with_columns(
        outcome=pl.when(outcome == Outcome.ACCESS_FAILURE.value)
        .then(outcome)
        .otherwise(_as_outcome(level, criterion)),
        model_outcome=_as_outcome(model_level_column(key), criterion),
    )
    ratings = study.ratings.clear()
    if level in study.ratings.columns:
        ratings = study.ratings.with_columns(outcome=_as_outcome(level, criterion))
    return replace(study, observations=observations, ratings=ratings)


def criterion_scale(
    study: Study, key: str, rows: pl.DataFrame, ratings: pl.DataFrame
) -> CriterionScale:
    """`rows` and `ratings` are those that count of `judged_by`."""
    criterion = study.criteria[key]
    seen = Counter(dict(rows.filter(JUDGED)[level_column(key)].value_counts().iter_rows()))
    return {
        "name": criterion.name or key,
        "scale": [{"level": level, "fails": fails} for level, fails in criterion.fails.items()],
        "levels": level_counts(criterion, seen),
        "agreement": agreement_by_language(ratings),
    }


def level_counts(criterion: Criterion, seen: Counter[str]) -> dict[str, int]:
    return {level: seen[level] for level in (*criterion.fails, NOT_APPLICABLE)}


def _as_outcome(column: str, criterion: Criterion) -> pl.Expr:
    fails = {**criterion.fails, NOT_APPLICABLE: False}
    outcomes = {level: (Outcome.ISSUE if fails[level] else Outcome.PASS).value for level in fails}
    levels = pl.col(column).cast(pl.String)
    return levels.replace_strict(outcomes, default=None, return_dtype=pl.Enum(Outcome))
