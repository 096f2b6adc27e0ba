"""What a setting would have done had it kept its less confident answers to itself."""

from bisect import bisect_left
from collections.abc import Callable, Mapping
from typing import Any

import polars as pl

from completion_eval.answers.rule import Condition, Rule
from completion_eval.answers.vocabulary import ANSWERED, WRONG

MOST_POINTS = 300


def risk_coverage(questions: pl.DataFrame, rule: Rule) -> dict[str, Any] | None:
    answers = questions.filter(ANSWERED)
    if answers.is_empty() or answers["confidence"].has_nulls():
        return None
    # No threshold can part answers of equal confidence, so they enter the curve together.
    levels = (
        answers.group_by(threshold="confidence")
        .agg(answered=pl.len(), wrong=WRONG.sum(), critical=pl.sum("critical"))
        .sort("threshold", descending=True)
    )
    points = levels.with_columns(pl.exclude("threshold").cum_sum()).with_columns(
        critical=pl.when(not answers["critical"].has_nulls()).then("critical"),
        risk=pl.col("wrong") / pl.col("answered"),
    )
    points = points.with_columns(coverage=pl.col("answered") / questions.height)
    return {
        "thresholds": points.height,
        "points": points[spread(points.height, MOST_POINTS)].to_dicts(),
        "area": _area(levels),
        "best": _best(points, rule),
    }


def spread(count: int, most: int) -> list[int]:
    """At most so many evenly spaced indexes, with the first and the last."""
    if count <= most:
        return list(range(count))
    return [step * (count - 1) // (most - 1) for step in range(most)]


def _best(points: pl.DataFrame, rule: Rule) -> dict[str, Any] | None:
    """Down the curve every count only grows, so each limit is met on one side of one point."""

    def first(found: Callable[[Mapping[str, Condition]], bool]) -> int:
        def conditions_at(index: int) -> Mapping[str, Condition]:
            point = points.row(index, named=True)
            return rule.conditions(point["coverage"], point["wrong"], point["critical"])

        return bisect_left(range(points.height), True, key=lambda at: found(conditions_at(at)))

    start = first(lambda limits: all(c["met"] for n, c in limits.items() if n == "min_coverage"))
    end = first(lambda limits: not all(c["met"] for n, c in limits.items() if n != "min_coverage"))
    if start >= end or rule == Rule():
        return None
    # Of thresholds with equally many correct answers, the first has the fewest wrong ones.
    meeting = points[start:end]
    return meeting.row((meeting["answered"] - meeting["wrong"]).arg_max() or 0, named=True)


def _area(levels: pl.DataFrame) -> float:
    """The mean risk as answers are added one by one, averaged over every order within a tie."""
    share_wrong = (pl.col("wrong") / pl.col("answered")).repeat_by("answered").explode()
    each = levels.select(wrong=share_wrong)
    return float(each.select((pl.col("wrong").cum_sum() / (pl.row_index() + 1)).mean()).item())
