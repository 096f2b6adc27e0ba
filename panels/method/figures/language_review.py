"""What record.json says of the review of languages, and what a card makes of it."""

from collections import Counter
from datetime import date
from typing import Any, TypedDict

import msgspec
import polars as pl

from panels.method.figures.crossings import Crossings, crossing_figures
from panels.method.figures.gates import gates_against
from panels.method.record import Count, Part, damaged, read_part
from panels.method.study import Study
from panels.method.tally import IN_SURVEY, Tally
from panels.method.vocabulary import SCORED, FixOwner, Gate, GateState, Outcome

NOT_PASSED = tuple(outcome for outcome in SCORED if outcome != Outcome.PASS)
IN_SHORTFALL = IN_SURVEY & pl.col("outcome").is_in(NOT_PASSED)


class GateChange(Part):
    language: str
    gate: Gate
    before: GateState
    after: GateState
    on: date


class Traced(Part):
    language: str
    owner: FixOwner
    observations: Count


class Explained(Part):
    country: str
    language: str
    on: date


class ReviewRecord(msgspec.Struct):
    gate_changes: list[GateChange] = []
    traced: list[Traced] = []
    local_differences: list[Explained] = []


class Sources(TypedDict):
    """§33's three results, and the rest. `shared_fix` is a part of `entity`."""

    not_passed: int
    entity: int
    shared_fix: int
    product: int
    audit: int
    not_traced: int


class LanguageReview(TypedDict):
    gate_changes: list[dict[str, Any]]
    tracing: dict[str, Sources]


class ReviewFigures(LanguageReview):
    crossings: Crossings


def review_figures(tally: Tally) -> ReviewFigures:
    record = _read(tally.study)
    # A reviewer traces any verdict, whether or not it was drawn.
    verdict = "verdict" if tally.has_values else "outcome"
    survey = tally.rows.select("language", "panel", verdict=verdict).filter(IN_SURVEY)
    explained = {(one.country, one.language): str(one.on) for one in record.local_differences}
    return {**language_review(tally.study, survey), "crossings": crossing_figures(tally, explained)}


def language_review(study: Study, rows: pl.DataFrame) -> LanguageReview:
    """`rows` have the `language` and `verdict` of each answer that could be traced."""
    record = _read(study)
    return {
        "gate_changes": msgspec.to_builtins(record.gate_changes),
        "tracing": _sources(study, rows, record.traced),
    }


def _read(study: Study) -> ReviewRecord:
    record = read_part(study.record, ReviewRecord)
    parts = record.gate_changes, record.traced, record.local_differences
    if any(entry.language not in study.languages for part in parts for entry in part):
        raise damaged("a language is not in scope")
    if any(entry.country not in study.countries for entry in record.local_differences):
        raise damaged("a country is not in the registry")
    _check_changes(record.gate_changes, study)
    return record


def _check_changes(changes: list[GateChange], study: Study) -> None:
    state: dict[tuple[str, Gate], GateState] = {}
    for change in changes:
        key = change.language, change.gate
        if change.before == change.after or state.get(key, change.before) != change.before:
            raise damaged("the changes of a gate do not follow from each other")
        state[key] = change.after
    for (tag, gate), last in state.items():
        if study.languages[tag].gates[gate] != last:
            raise damaged(f"the {gate} gate of {tag} was last {last}, unlike the languages table")


def _sources(study: Study, rows: pl.DataFrame, traced: list[Traced]) -> dict[str, Sources]:
    """The record says how many were traced; the observations say how many there are to trace."""
    failing = rows.filter(pl.col("verdict").is_in(NOT_PASSED))
    not_passed = Counter(dict(failing.group_by("language").len().iter_rows()))
    owned: dict[str, Counter[FixOwner]] = {tag: Counter() for tag in sorted(study.languages)}
    for one in traced:
        if gates_against(one.owner, study.languages[one.language].gates):
            raise damaged(f"the gates of {one.language} allow no tracing to {one.owner}")
        owned[one.language][one.owner] += one.observations
        if owned[one.language].total() > not_passed[one.language]:
            raise damaged(f"more answers are traced in {one.language} than did not pass")
    return {
        tag: {
            "not_passed": not_passed[tag],
            "entity": owners[FixOwner.ENTITY] + owners[FixOwner.BOTH],
            "shared_fix": owners[FixOwner.BOTH],
            "product": owners[FixOwner.PROVIDER],
            "audit": owners[FixOwner.AUDIT],
            "not_traced": not_passed[tag] - owners.total(),
        }
        for tag, owners in owned.items()
    }
