"""The country ladder, the three country coverages, and alarms by rule."""

from collections import Counter
from typing import TypedDict

import polars as pl

from panels.method.figures.scores import Assessment, Shown, assess
from panels.method.ratios import Ratio, ratio
from panels.method.study import Country, Thresholds
from panels.method.tally import Tally, counts_by, distinct_by
from panels.method.vocabulary import (
    HOME_PANELS,
    SCORED,
    AlarmType,
    Drift,
    Eligibility,
    ErrorKind,
    Ladder,
    ObservationStatus,
    Outcome,
    Panel,
)
from panels.method.weights import share_of

ESTIMATED = (Ladder.PROVISIONAL, Ladder.CANDIDATE)
UNSCORED = (Ladder.SINGLE, Ladder.REPEATED)
STATUS_OF_OUTCOME: dict[str, ObservationStatus] = {
    Outcome.PASS: ObservationStatus.PASS,
    Outcome.ISSUE: ObservationStatus.ISSUE,
    Outcome.NO_ANSWER: ObservationStatus.ISSUE,
    Outcome.CRITICAL: ObservationStatus.CRITICAL,
    Outcome.ACCESS_FAILURE: ObservationStatus.ACCESS_FAILURE,
}


class CountryRow(Shown):
    status: str
    declared_status: str
    frequency: str | None
    population: int
    ladder: str
    observations: int
    people: int
    waves: int
    cover: float
    outcomes: dict[str, int]
    statuses: list[str]
    access_failure_rate: Ratio
    response_rate: Ratio | None
    fallback_languages: list[str]


class CountryFigures(TypedDict):
    eligible: int
    observation_coverage: Ratio
    population_coverage: Ratio
    estimation_coverage: Ratio
    ladder: dict[str, int]
    not_observed: list[str]
    outside_native_reach: list[str]
    restricted: list[str]
    access_unknown: list[str]
    rows: dict[str, CountryRow]


def country_figures(tally: Tally) -> CountryFigures:
    rows = _country_rows(tally) if tally.study.countries else {}
    observed = [row for row in rows.values() if row["observations"]]
    steps = Counter(row["ladder"] for row in rows.values())

    def with_status(status: Eligibility) -> list[str]:
        return sorted(code for code, one in tally.study.countries.items() if one.status == status)

    return {
        "eligible": len(rows),
        "observation_coverage": ratio(len(observed), len(rows)),
        "population_coverage": ratio(
            sum(row["population"] for row in observed),
            sum(row["population"] for row in rows.values()),
        ),
        "estimation_coverage": ratio(sum(steps[step] for step in ESTIMATED), len(rows)),
        "ladder": {step.value: steps[step] for step in Ladder},
        "not_observed": [code for code, row in rows.items() if not row["observations"]],
        "outside_native_reach": with_status(Eligibility.OUTSIDE_REACH),
        "restricted": with_status(Eligibility.RESTRICTED),
        "access_unknown": with_status(Eligibility.UNKNOWN),
        "rows": rows,
    }


def ladder_step(
    assessment: Assessment,
    cover: float,
    thresholds: Thresholds,
    *,
    people: int,
    waves: int,
    scored_waves: int,
) -> Ladder:
    if not people:
        return Ladder.NOT_OBSERVED
    if assessment.too_small:
        return Ladder.SINGLE if people == waves == 1 else Ladder.REPEATED
    if assessment.obstacles(cover, thresholds):
        return Ladder.EXPLORATORY
    if not assessment.short_of(thresholds.candidate, thresholds) and scored_waves >= 2:
        return Ladder.CANDIDATE
    return Ladder.PROVISIONAL


def with_alarm_types(observations: pl.DataFrame) -> pl.DataFrame:
    """The observations that raise an alarm, each with its `type`.

    It reads panel, outcome, error and drift. Pass only valid rows from eligible countries, such
    as `Tally.rows`.
    """
    outcome, error = pl.col("outcome"), pl.col("error")
    sentinel = pl.col("panel") == Panel.SENTINEL.value
    issue = sentinel & (outcome == Outcome.ISSUE.value)
    first_that_fits = [
        (outcome == Outcome.CRITICAL.value, AlarmType.CRITICAL),
        (outcome == Outcome.ACCESS_FAILURE.value, AlarmType.ACCESS),
        (issue & (error == ErrorKind.IDENTITY.value), AlarmType.ENTITY),
        (issue & (error == ErrorKind.LANGUAGE.value), AlarmType.LANGUAGE),
        (issue & (error == ErrorKind.REFERENCE.value), AlarmType.REFERENCE),
        (issue, AlarmType.FACT),
        (sentinel & pl.col("drift").is_in([Drift.UNREQUESTED, Drift.UNUSABLE]), AlarmType.LANGUAGE),
    ]
    alarm_type = pl.coalesce(
        pl.when(rule).then(pl.lit(alarm.value, dtype=pl.Enum(AlarmType)))
        for rule, alarm in first_that_fits
    )
    return observations.with_columns(type=alarm_type).drop_nulls("type")


def _country_rows(tally: Tally) -> dict[str, CountryRow]:
    weights, thresholds = tally.weights, tally.study.header.thresholds
    panelists = tally.people(HOME_PANELS)
    covered = weights.covered_by_country(panelists.has_people)
    outcomes = counts_by(tally.checked, "country", "outcome")
    observations = Counter(dict(tally.rows.group_by("country").len().iter_rows()))
    estimated = tally.estimated_counts("country", "outcome", survey_only=False)
    people = distinct_by(tally.rows, "country", "person")
    waves = distinct_by(tally.rows, "country", "wave")
    scored_waves = _scored_waves(tally)
    response_rates = tally.response_rates("country")
    with_cells = {cell.country for cell in weights.cells}
    asked_in = counts_by(tally.rows.filter(pl.col("cell") < 0), "country", "language")

    rows: dict[str, CountryRow] = {}
    for position, code in enumerate(weights.countries):
        country, seen = tally.study.countries[code], outcomes[code]
        assessment = assess(panelists.of_country(position), thresholds)
        cover = share_of(covered[position], country.population)
        step = ladder_step(
            assessment,
            cover,
            thresholds,
            people=people[code],
            waves=waves[code],
            scored_waves=scored_waves[code],
        )
        rows[code] = {
            "status": _earned_status(country, step).value,
            "declared_status": country.status.value,
            "frequency": country.frequency.value if country.frequency else None,
            "population": country.population,
            "ladder": step.value,
            "observations": observations[code],
            "people": people[code],
            "waves": waves[code],
            "cover": cover,
            **assessment.shown(),
            "outcomes": {outcome.value: seen[outcome] for outcome in Outcome},
            "statuses": _observation_statuses(seen) if step in UNSCORED else [],
            "access_failure_rate": ratio(
                seen[Outcome.ACCESS_FAILURE], sum(estimated[code][one] for one in Outcome)
            ),
            "response_rate": response_rates.get(code),
            "fallback_languages": [] if code in with_cells else sorted(asked_in[code]),
        }
    return rows


def _scored_waves(tally: Tally) -> Counter[str]:
    """In how many waves each country's score has observations."""
    in_main_language = pl.lit(pl.Series(tally.weights.main)).gather("cell")
    scored = tally.at_home.filter(pl.col("outcome").is_in(SCORED), in_main_language)
    return distinct_by(scored, "country", "wave")


def _earned_status(country: Country, step: Ladder) -> Eligibility:
    if not country.weighted:
        return country.status
    return Eligibility.COUNTRY_ESTIMATE if step in ESTIMATED else Eligibility.POPULATION


def _observation_statuses(outcomes: Counter[str]) -> list[str]:
    seen = {status.value for outcome, status in STATUS_OF_OUTCOME.items() if outcomes[outcome]}
    return sorted({*seen, ObservationStatus.INSUFFICIENT.value})
