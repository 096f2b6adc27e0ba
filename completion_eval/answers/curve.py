"""What a setting would have done had it kept its less confident answers to itself."""

from typing import Any

import polars as pl

from completion_eval.answers.rule import Rule
from completion_eval.answers.vocabulary import ANSWERED, WRONG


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
    curve = [
        point | {"coverage": point["answered"] / questions.height} for point in points.to_dicts()
    ]
    meeting = [
        point
        for point in curve
        if rule.accepts(point["coverage"], point["wrong"], point["critical"])
    ]
    return {
        "points": curve,
        "area": _area(levels),
        # Of thresholds with equally many correct answers, the first has the fewest wrong ones.
        "best": max(meeting, key=lambda point: point["answered"] - point["wrong"], default=None),
    }


def _area(levels: pl.DataFrame) -> float:
    """The mean risk as answers are added one by one, averaged over every order within a tie."""
    share_wrong = (pl.col("wrong") / pl.col("answered")).repeat_by("answered").explode()
    each = levels.select(wrong=share_wrong)
    return float(each.select((pl.col("wrong").cum_sum() / (pl.row_index() + 1)).mean()).item())
