"""Coverage, conditional accuracy and correct completion, always together."""

from dataclasses import asdict
from typing import Any

import polars as pl

from completion_eval.answers.curve import risk_coverage
from completion_eval.answers.rule import Rule
from completion_eval.answers.sections import sentence
from completion_eval.answers.vocabulary import (
    ANSWERED,
    CORRECT,
    QUESTION,
    WRONG,
    Answers,
    Finisher,
)
from completion_eval.cautions import Caution
from completion_eval.means import paired_difference
from completion_eval.wording import Wording
from panels.method.estimator import beta_interval
from panels.method.ratios import ratio

BREAKDOWNS = ("language", "country")
TIMES = pl.col("times")
COUNTS = {
    "correct": TIMES.filter(CORRECT).sum(),
    "wrong": TIMES.filter(WRONG).sum(),
    "unanswered": TIMES.filter(~ANSWERED).sum(),
}
PAIRED = {"coverage": ANSWERED, "correct_completion": CORRECT, "wrong": WRONG}


def report(
    answers: Answers, rule: Rule | None = None, baseline: str | None = None
) -> dict[str, Any]:
    """Each setting's figures, and its difference from the baseline: by default, the first."""
    baseline = baseline or answers.settings[0]
    rule = rule or Rule()
    settings = {
        name: _setting(name, rows, rule)
        for (name,), rows in answers.rows.partition_by("setting", as_dict=True).items()
    }
    paired = [] if Caution.NUMBERED in answers.cautions else answers.settings
    return {
        "settings": settings,
        "comparisons": [_compare(answers, baseline, name) for name in paired if name != baseline],
        "rule": asdict(rule),
        "cautions": dict(answers.cautions),
    }


def _compare(answers: Answers, first: str, second: str) -> dict[str, Any]:
    before, after = (
        answers.rows.filter(pl.col("setting") == name, ~pl.col("should_refuse"))
        .sort(QUESTION)
        .select(**PAIRED)
        for name in (first, second)
    )
    differences = {name: paired_difference(before[name], after[name]) for name in PAIRED}
    return {"first": first, "second": second, "differences": differences}


def _setting(name: str, rows: pl.DataFrame, rule: Rule) -> dict[str, Any]:
    questions, to_refuse = rows.filter(~pl.col("should_refuse")), rows.filter("should_refuse")
    figures = _figures(**questions.select(**COUNTS).row(0, named=True))
    known = not questions["critical"].has_nulls()
    critical = questions.select(TIMES.filter("critical").sum()).item() if known else None
    judged = figures["coverage"]["value"], figures["wrong"], critical
    refused = to_refuse.filter(~ANSWERED).height
    return {
        **figures,
        "critical": critical,
        "sentence": sentence(name, figures, Wording()),
        "accepted": rule.accepts(*judged),
        "conditions": rule.conditions(*judged),
        "rightly_refused": _share(refused, to_refuse.height) if to_refuse.height else None,
        "completed_by": _finishers(questions["completed_by"]),
        "risk_coverage": risk_coverage(questions, rule),
        "by": {
            column: {
                group: _figures(*counts)
                for group, *counts in questions.group_by(pl.col(column).fill_null(""))
                .agg(**COUNTS)
                .sort(column)
                .rows()
            }
            for column in BREAKDOWNS
            if questions[column].count()
        },
    }


def _figures(correct: int, wrong: int, unanswered: int) -> dict[str, Any]:
    answered, total = correct + wrong, correct + wrong + unanswered
    return {
        "correct": correct,
        "wrong": wrong,
        "unanswered": unanswered,
        "coverage": _share(answered, total),
        "conditional_accuracy": _share(correct, answered),
        "correct_completion": _share(correct, total),
    }


def _share(part: int, whole: int) -> dict[str, Any]:
    low, high = beta_interval(part / whole, whole) if whole else (None, None)
    return {**ratio(part, whole), "low": low, "high": high}


def _finishers(completed_by: pl.Series) -> dict[str, int] | None:
    if not completed_by.count():
        return None
    counts = {who.value: int((completed_by == who.value).sum()) for who in Finisher}
    return counts | {"not_recorded": completed_by.null_count()}
