"""Where every row of a study went, so that none can drop out of a card unseen."""

from collections import Counter
from collections.abc import Iterable
from typing import TypedDict, cast

import polars as pl

from panels.method.ratios import Ratio, ratio
from panels.method.tally import IN_SURVEY, Tally
from panels.method.vocabulary import (
    HOME_PANELS,
    SURVEY_PANELS,
    Drift,
    ErrorKind,
    Invalidity,
    Outcome,
    Panel,
)


class CellCount(TypedDict):
    country: str
    language: str
    observations: int


class Invalid(TypedDict):
    observations: int
    by_reason: dict[str, int]
    by_outcome: dict[str, int]


class Ineligible(TypedDict):
    observations: int
    by_country: dict[str, int]


class Unweighted(TypedDict):
    observations: int
    cells: list[CellCount]


class Counts(TypedDict):
    rows: int
    observations: int
    people: int
    unjudged: int
    by_panel: dict[str, int]
    by_outcome: dict[str, int]
    errors: dict[str, float]
    drift: dict[str, float]
    response_rate: Ratio | None
    invalid: Invalid
    ineligible: Ineligible
    outside_frame: Unweighted
    sentinel_only_countries: Unweighted


def count_rows(tally: Tally) -> Counts:
    everything, counted = tally.observations, tally.rows
    invalid = everything.select("invalid", "outcome").drop_nulls("invalid")
    valid = everything.select("country", "outcome", "invalid").filter(pl.col("invalid").is_null())
    eligible = pl.col("country").is_in(tally.weights.countries)
    ineligible = _frequencies(valid.filter(~eligible)["country"])
    survey = counted.select("language", "panel", "person").filter(IN_SURVEY)
    places = counted.select("country", "language", "cell", "panel")
    sentinel_only = [
        code for code, one in tally.study.countries.items() if one.eligible and not one.weighted
    ]
    return {
        "rows": everything.height,
        "observations": counted.height,
        "people": counted["person"].n_unique(),
        "unjudged": valid.filter(pl.col("outcome").is_null(), eligible).height,
        "by_panel": _count(counted["panel"], Panel),
        "by_outcome": _count(tally.checked["outcome"], Outcome),
        "errors": _estimated(tally, "error", ErrorKind),
        "drift": _estimated(tally, "drift", Drift),
        "response_rate": _response_rate(tally, survey),
        "invalid": {
            "observations": invalid.height,
            "by_reason": _count(invalid["invalid"], Invalidity),
            "by_outcome": _count(invalid["outcome"].fill_null(Outcome.UNKNOWN.value), Outcome),
        },
        "ineligible": {
            "observations": ineligible.total(),
            "by_country": dict(sorted(ineligible.items())),
        },
        "outside_frame": _by_cell(
            places.filter(pl.col("cell") < 0, pl.col("panel").is_in(HOME_PANELS))
        ),
        "sentinel_only_countries": _by_cell(
            places.filter(pl.col("cell") >= 0, IN_SURVEY, pl.col("country").is_in(sentinel_only))
        ),
    }


def _response_rate(tally: Tally, survey: pl.DataFrame) -> Ratio | None:
    """Known when the plan is known for every language that has respondents."""
    rates = tally.response_rates("language")
    if not rates or not rates.keys() >= set(survey["language"].unique()):
        return None
    return ratio(survey["person"].n_unique(), sum(rate["denominator"] for rate in rates.values()))


def _by_cell(rows: pl.DataFrame) -> Unweighted:
    cells = rows.group_by("country", "language").len("observations").sort("country", "language")
    return {"observations": rows.height, "cells": cast(list[CellCount], cells.to_dicts())}


def _frequencies(column: pl.Series) -> Counter[str]:
    return Counter(dict(column.value_counts().iter_rows()))


def _count(column: pl.Series, codes: Iterable[str]) -> dict[str, int]:
    frequencies = _frequencies(column)
    return {str(code): frequencies[code] for code in codes}


def _estimated(tally: Tally, column: str, codes: Iterable[str]) -> dict[str, float]:
    by_panel = tally.estimated_counts("panel", column)
    return {str(code): sum(by_panel[panel][code] for panel in SURVEY_PANELS) for code in codes}
