"""What a model's labels said, and how often people's checks found them wrong."""

from collections.abc import Mapping
from typing import Any, Literal, TypedDict

import polars as pl

from panels.method.figures.conduct import is_authors_word
from panels.method.ratios import Ratio, ratio
from panels.method.study import Study
from panels.method.values import CHANCE, SAMPLED
from panels.method.vocabulary import SCORED, Outcome

_LABEL, _PASSED = pl.col("model_outcome"), pl.col("outcome") == Outcome.PASS.value
_COMPARED = pl.col("checked") & pl.col("outcome").is_in(SCORED) & _LABEL.is_in(SCORED)
_PASSED_BY_MODEL = _COMPARED & (Outcome.PASS.value == _LABEL)
_FAILED_BY_MODEL = _COMPARED & (Outcome.PASS.value != _LABEL)
# Which settled rows each count is of.
LABEL_COUNTS = {
    **{f"labelled_{code}": _LABEL.eq(code.value) for code in SCORED},
    "passes_checked": _PASSED_BY_MODEL,
    "missed": _PASSED_BY_MODEL & ~_PASSED,
    "failures_checked": _FAILED_BY_MODEL,
    "false_alarms": _FAILED_BY_MODEL & _PASSED,
}


class ModelFigures(TypedDict):
    labels: dict[str, int]
    checked: int
    missed: Ratio
    false_alarms: Ratio


class Chances(TypedDict):
    lowest: float
    highest: float


class CheckFigures(ModelFigures):
    draw: Literal["site", "author"] | None
    chances: Chances | None
    unchecked: int
    by_language: dict[str, ModelFigures]
    by_product: dict[str, ModelFigures]


def model_figures(counts: Mapping[str, Any]) -> ModelFigures | None:
    """From the sums of `LABEL_COUNTS`. None where the model labelled nothing."""
    labels = {code.value: counts.get(f"labelled_{code}", 0) for code in SCORED}
    if not any(labels.values()):
        return None
    return {
        "labels": labels,
        "checked": counts["passes_checked"] + counts["failures_checked"],
        "missed": ratio(counts["missed"], counts["passes_checked"]),
        "false_alarms": ratio(counts["false_alarms"], counts["failures_checked"]),
    }


def check_figures(study: Study, rows: pl.DataFrame) -> CheckFigures | None:
    """Over all waves, from settled rows."""
    if not rows["model_outcome"].is_in(SCORED).any():
        return None
    product = "product" if study.header.is_question_audit else pl.lit(study.header.product)
    alike = rows.group_by("language", "model_outcome", "outcome", "checked", product=product).len()
    sums = [pl.col("len").filter(rule).sum().alias(name) for name, rule in LABEL_COUNTS.items()]

    def by(key: str) -> dict[str, ModelFigures]:
        found = {row[key]: model_figures(row) for row in alike.group_by(key).agg(sums).to_dicts()}
        return {name: figures for name in sorted(found) if (figures := found[name])}

    whole = model_figures(alike.select(sums).row(0, named=True))
    assert whole
    on_a_site = "conduct" in study.record and not is_authors_word(study.record)
    lowest, highest = rows.select(low=CHANCE.min(), high=CHANCE.filter(SAMPLED).max()).row(0)
    return {
        **whole,
        "draw": ("site" if on_a_site else "author") if highest else None,
        "chances": {"lowest": lowest, "highest": highest} if highest else None,
        "unchecked": int((~rows["checked"]).sum()),
        "by_language": by("language"),
        "by_product": by("product"),
    }
