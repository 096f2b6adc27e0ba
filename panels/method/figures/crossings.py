"""Each country × language cell, and the cells that score below the rest of their language."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from typing import TypedDict

import numpy as np

from panels.method.estimator import ALPHA, Difference, Estimate, Interval, Score, difference
from panels.method.figures.scores import NOBODY, Assessment, Shown, assess_each
from panels.method.tally import Tally
from panels.method.vocabulary import HOME_PANELS, NO_COUNTRY, Outcome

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
    thresholds = tally.study.header.thresholds
    differences: list[Shortfall] = []
    for place, pair in pairs.items():
        cell, rest = (one.estimate for one in pair)
        assert cell
        assert rest
        if cell.interval()[1] >= rest.value:
            continue  # A wider interval would reach the rest's score too.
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
                    "exploratory": any(one.is_exploratory(thresholds) for one in pair),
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
) -> tuple[dict[Place, Assessment], dict[Place, tuple[Assessment, Assessment]]]:
    """Every cell with a scored person, and each score beside that of the rest of its language."""
    weights, thresholds = tally.weights, tally.study.header.thresholds
    people = tally.people(HOME_PANELS)
    places = [(cell.country, cell.language) for cell in weights.cells]
    own = assess_each(people.of_each_cell(), thresholds)
    scored = np.array([position for position, one in own.items() if one.estimate], dtype=np.int64)
    rests: dict[int, Assessment] = {}
    for language in np.unique(weights.language[scored]):
        cells = scored[weights.language[scored] == language]
        rests |= assess_each(people.around(cells), thresholds)
    pairs = {
        places[position]: (one, rest)
        for position, one in own.items()
        if one.estimate and (rest := rests.get(position, NOBODY)).estimate
    }
    return {places[position]: one for position, one in own.items()}, pairs


def _cells(tally: Tally, assessments: Mapping[Place, Assessment]) -> list[Crossing]:
    seen: dict[Place, Counter[str]] = defaultdict(Counter)
    rows = tally.rows.group_by("country", "language").len()
    observations = {(country, language): count for country, language, count in rows.iter_rows()}
    counted = tally.checked.group_by("country", "language", "outcome").len()
    for country, language, outcome, number in counted.iter_rows():
        seen[country, language][outcome] = number
    no_outcomes = {outcome.value: 0 for outcome in Outcome}
    thresholds = tally.study.header.thresholds
    cells: list[Crossing] = []
    for place in sorted(place for place in observations if place[0] != NO_COUNTRY):
        one = assessments.get(place, NOBODY)
        cells.append(
            {
                "country": place[0],
                "language": place[1],
                "observations": observations[place],
                "outcomes": no_outcomes | seen[place],
                **one.shown(),
                "exploratory": one.is_exploratory(thresholds),
            }
        )
    return cells


def _widened(estimate: Estimate, comparisons: int) -> Interval:
    low, high = estimate.interval(ALPHA / comparisons)
    return {"value": estimate.value, "low": low, "high": high}
