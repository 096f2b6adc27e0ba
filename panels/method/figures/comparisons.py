"""The scores that a comparison sets side by side. Pure, and small enough to store."""

from dataclasses import replace
from typing import TypedDict

import polars as pl

from panels.method.estimator import Difference, Interval, difference
from panels.method.figures.languages import LanguageFigures, language_figures
from panels.method.figures.scores import PopulationFigures, population_figures
from panels.method.tally import IN_SURVEY, Tally
from panels.method.vocabulary import Gate, GateState, LanguageStatus


class ScoreFigures(PopulationFigures):
    """The part of a card that they are read from."""

    languages: LanguageFigures


class Side(TypedDict):
    score: Interval | None
    withheld: str | None
    people: int
    exploratory: bool
    prompt_failed: bool


class Scores(TypedDict):
    population: Side
    languages: dict[str, Side]


class WaveScores(Scores):
    # By other wave: the people of the Population and Fairness panels who took part in both.
    shared: dict[str, int]


class Row(TypedDict):
    """`language` is None for the population score, and a side is None out of its scope."""

    language: str | None
    first: Side | None
    second: Side | None
    difference: Difference | None
    exploratory: bool


def wave_scores(cycle: Tally, latest: Scores) -> dict[str, WaveScores]:
    """Each wave alone, keyed by its number as text, as JSON will have it. A card has the latest."""
    cycle = replace(cycle, ratings=cycle.ratings.clear())  # No score needs the judges' agreement.
    visits = cycle.rows.select("person", "wave", "panel").filter(IN_SURVEY).drop("panel")
    returning = visits.filter(pl.col("person").is_duplicated()).unique()
    found: dict[str, WaveScores] = {}
    for wave in cycle.waves:
        here = pl.col("wave") == wave
        elsewhere = returning.filter(~here).join(returning.filter(here), on="person", how="semi")
        found[str(wave)] = {
            **(latest if wave == cycle.waves[-1] else _scores(cycle.only_wave(wave))),
            "shared": {str(n): people for n, people in elsewhere.group_by("wave").len().rows()},
        }
    return found


def side_by_side(first: Scores, second: Scores) -> list[Row]:
    """Each difference is the second less the first."""
    tags = sorted({*first["languages"], *second["languages"]})
    return [
        _row(None, first["population"], second["population"]),
        *(_row(tag, first["languages"].get(tag), second["languages"].get(tag)) for tag in tags),
    ]


def _row(language: str | None, first: Side | None, second: Side | None) -> Row:
    apart, exploratory = None, False
    if first and second and first["score"] and second["score"]:
        apart = difference(second["score"], first["score"])
        exploratory = first["exploratory"] or second["exploratory"]
    return Row(
        language=language, first=first, second=second, difference=apart, exploratory=exploratory
    )


def _scores(tally: Tally) -> Scores:
    return card_scores({**population_figures(tally), "languages": language_figures(tally)})


def card_scores(card: ScoreFigures) -> Scores:
    basis = card["population_basis"]
    return {
        "population": {
            "score": card["population_score"],
            "withheld": basis["withheld"],
            "people": basis["scored_people"],
            "exploratory": basis["exploratory"] or basis["partial"],
            "prompt_failed": False,
        },
        "languages": {
            tag: {
                "score": row["score"],
                "withheld": row["withheld"],
                "people": row["scored_people"],
                "exploratory": row["status"] == LanguageStatus.EXPLORATORY,
                "prompt_failed": row["gates"][Gate.PROMPT] == GateState.FAILED,
            }
            for tag, row in card["languages"]["rows"].items()
        },
    }
