"""A figure: what may be shown of the score of some cells, and their counts."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import polars as pl

from panels.method.figures.gaps import floor_and_gaps
from panels.method.figures.mistakes import model_figures
from panels.method.figures.scores import NOBODY, Assessment, assessed
from panels.method.questions.cells import PRODUCT
from panels.method.questions.estimates import Key, estimates_by
from panels.method.questions.shapes import Figure, LanguageComparison, Unknowns
from panels.method.ratios import TOLERANCE, first_at, reaches
from panels.method.study import Study, Thresholds
from panels.method.vocabulary import SCORED, Gate, GateState, Obstacle


class Part(NamedTuple):
    """`counts` are the sums of the cells' whole-number columns."""

    assessment: Assessment
    counts: Mapping[str, Any]

    def figure(self, thresholds: Thresholds, *, judged: bool = True) -> Figure:
        counts, found = self.counts, self.assessment
        outcomes = {code.value: counts[code] for code in SCORED}
        withheld = self._withheld(thresholds) if judged else Obstacle.LABELS_ONLY
        return {
            "size": found.size,
            "score": found.estimate.score() if found.estimate else None,
            "unknown_range": found.unknown_range,
            "withheld": withheld.value if withheld else None,
            "counts": {
                "answers": counts["answers"],
                "scored": counts["scored"],
                "unknown": counts["answers"] - counts["scored"],
                "judged": sum(outcomes.values()),
                "passes": outcomes["PASS"],
                "outcomes": outcomes,
            },
            "model": model_figures(counts),
        }

    def unknowns(self) -> Unknowns:
        counts = self.counts
        named = counts["invalid"] + counts["access_failures"] + counts["unjudged"]
        return {
            "missing": counts["answers"] - counts["arrived"],
            "invalid": counts["invalid"],
            "access_failures": counts["access_failures"],
            "unjudged": counts["unjudged"],
            "undecided": counts["arrived"] - counts["scored"] - named,
        }

    def _withheld(self, thresholds: Thresholds) -> Obstacle | None:
        counts = self.counts
        if self.assessment.withheld != Obstacle.TOO_FEW_PEOPLE:
            return self.assessment.withheld
        if not counts["answers"]:
            return Obstacle.NOT_TESTED
        waiting = reaches(counts["scored"] + counts["unjudged"], thresholds.exploratory)
        if counts["unjudged"] and waiting and model_figures(counts):
            return Obstacle.TOO_FEW_CHECKS
        return Obstacle.TOO_FEW_ANSWERS


NOTHING = Part(NOBODY, defaultdict(int))


def parts_by(cells: pl.DataFrame, by: Sequence[str], thresholds: Thresholds) -> dict[Key, Part]:
    estimates = estimates_by(cells, by)
    sums = (
        cells.with_columns(pl.col("scored").cast(pl.Int64))
        .group_by(by)
        .agg(
            pl.col(pl.Int64).sum(), cells=pl.len(), identical_cells=(pl.col("identical") > 0).sum()
        )
    )
    parts = {}
    for counts in sums.sort(by).iter_rows(named=True):
        key = tuple(counts[name] for name in by)
        found = estimates.get(key)
        assessment = assessed(found, *found.unknown_range, thresholds) if found else NOBODY
        parts[key] = Part(assessment, counts)
    return parts


def parts_of_products(
    cells: pl.DataFrame, column: str, thresholds: Thresholds
) -> dict[Key, dict[str, Part]]:
    """By `PRODUCT`, and then by the column's value."""
    parts: dict[Key, dict[str, Part]] = defaultdict(dict)
    for key, part in parts_by(cells, (*PRODUCT, column), thresholds).items():
        parts[key[:-1]][key[-1]] = part
    return parts


def compare_languages(
    study: Study, parts: Mapping[str, Part], figures: Mapping[str, Figure]
) -> LanguageComparison:
    scored = {tag: found for tag, part in parts.items() if (found := part.assessment.estimate)}
    reasons = {tag: [one["withheld"]] if one["withheld"] else [] for tag, one in figures.items()}
    for tag, language in study.languages.items():
        if language.gates[Gate.PROMPT] == GateState.FAILED:
            reasons[tag].append(Obstacle.PROMPT_GATE.value)
    compared = [tag for tag in figures if not reasons[tag]]
    gaps = floor_and_gaps([scored[tag] for tag in compared], robust=False)
    floor = gaps["floor"]
    values = {tag: scored[tag].value for tag in compared}
    below = {tag for tag in scored if floor and scored[tag].value < floor["value"] - TOLERANCE}
    return {
        "compared": compared,
        "uncompared": [
            {"language": tag, "reasons": sorted(why), "below_floor": tag in below}
            for tag, why in reasons.items()
            if why
        ],
        "lowest": first_at(min, values) if floor else None,
        "highest": first_at(max, values) if floor else None,
        "floor": floor,
        "gap": gaps["gap"],
    }
