"""Each country × language cell, and the cells that score below the rest of their language."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from typing import TypedDict

import numpy as np

from panels.method.estimator import ALPHA, Difference, Estimate, Interval, Score, difference
from panels.method.ratios import reaches
from panels.method.scores import Assessment, Shown, assess
from panels.method.tally import Tally
from panels.method.vocabulary import HOME_PANELS, NO_COUNTRY, Obstacle, Outcome

Place = tuple[str, str]  # country and language


class Crossing(Shown):
    country: str
    language: str
    observations: int
    outcomes: dict[str, int]
    exploratory: bool


class Shortfall(TypedDict):
    country: str
    language: str
    score: Score
    rest: Score
    difference: Difference
    exploratory: bool
    explained_on: str | None


class Crossings(TypedDict):
    cells: list[Crossing]
    compared: int
    open: int
    explained: int
    differences: list[Shortfall]


def crossing_figures(tally: Tally, explained: Mapping[Place, str]) -> Crossings:
    assessments, pairs = _assess_cells(tally)
    threshold = tally.study.header.thresholds.estimate
    differences: list[Shortfall] = []
    for place, (cell, rest) in pairs.items():
        # Among many cells one is low by luck, so the intervals are widened to hold together.
        apart = difference(_widened(cell, len(pairs)), _widened(rest, len(pairs)))
        if apart["high"] < 0:
            differences.append(
                {
                    "country": place[0],
                    "language": place[1],
                    "score": cell.score(),
                    "rest": rest.score(),
                    "difference": apart,
                    "exploratory": not reaches(min(cell.effective_n, rest.effective_n), threshold),
                    "explained_on": explained.get(place),
                }
            )
    still_open = sum(not one["explained_on"] for one in differences)
    return {
        "cells": _cells(tally, assessments),
        "compared": len(pairs),
        "open": still_open,
        "explained": len(differences) - still_open,
        "differences": differences,
    }


def _assess_cells(
    tally: Tally,
) -> tuple[dict[Place, Assessment], dict[Place, tuple[Estimate, Estimate]]]:
    """Every cell of the frame, and each scored one with the score of the rest of its language."""
    weights, thresholds = tally.weights, tally.study.header.thresholds
    people, positions = tally.people(HOME_PANELS), np.arange(len(weights.cells))
    assessments, pairs = {}, {}
    for position, cell in enumerate(weights.cells):
        place, size = (cell.country, cell.language), int(people.scored_in_cell[position])
        # People of one cell weigh the same, so their number is its effective n.
        if not reaches(size, thresholds.exploratory):
            assessments[place] = Assessment(size, float(size), withheld=Obstacle.TOO_FEW_PEOPLE)
            continue
        here = positions == position
        assessments[place] = assess(people.of_cells(here), thresholds)
        if own := assessments[place].estimate:
            others = weights.weighted & (weights.language == weights.language[position]) & ~here
            if rest := assess(people.of_cells(others), thresholds).estimate:
                pairs[place] = own, rest
    return assessments, pairs


def _cells(tally: Tally, assessments: Mapping[Place, Assessment]) -> list[Crossing]:
    seen: dict[Place, Counter[str]] = defaultdict(Counter)
    counted = tally.rows.group_by("country", "language", "outcome").len()
    for country, language, outcome, number in counted.iter_rows():
        seen[country, language][outcome] = number
    outside_frame = Assessment(0, 0.0, withheld=Obstacle.TOO_FEW_PEOPLE)
    threshold = tally.study.header.thresholds.estimate
    cells: list[Crossing] = []
    for place in sorted(place for place in seen if place[0] != NO_COUNTRY):
        one = assessments.get(place, outside_frame)
        cells.append(
            {
                "country": place[0],
                "language": place[1],
                "observations": seen[place].total(),
                "outcomes": {outcome.value: seen[place][outcome] for outcome in Outcome},
                **one.shown(),
                "exploratory": bool(one.estimate) and not reaches(one.effective_n, threshold),
            }
        )
    return cells


def _widened(estimate: Estimate, comparisons: int) -> Interval:
    low, high = estimate.interval(ALPHA / comparisons)
    return {"value": estimate.value, "low": low, "high": high}
