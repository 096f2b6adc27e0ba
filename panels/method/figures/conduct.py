"""What record.json says of how an audit was run. The record is a user's input."""

from collections.abc import Mapping
from datetime import date
from typing import Any, Literal

import msgspec
from msgspec import UNSET, UnsetType

from panels.method.record import Count, Part, damaged, read_part
from panels.method.study import Study

# Where the record is not the site's own, this key names whose word it is.
REPORTED_BY = "reported_by"


class Amendment(Part):
    version: Count
    on: date
    reason: str


class EarlyOpen(Part):
    wave: Count
    on: date
    planned_start: date


class EarlyClose(Part):
    wave: Count
    on: date
    planned_end: date
    reason: str


class ModelLabel(Part):
    wave: Count
    label: str
    observations: Count
    product: str | UnsetType = UNSET


class Arrival(Part):
    """How many of a product's answers came in one way. An API may answer unlike the app."""

    product: str
    origin: Literal["api", "auditor", "participant", "import"]
    answers: Count


class Collection(Part):
    """A product's requests in a wave. One is `repeated` only if no output came back."""

    wave: Count
    product: str
    requests: Count
    answers: Count
    repeated: Count
    unanswered: Count
    refusals: Count
    token_cuts: Count


class JudgeModel(Part):
    waves: list[Count]
    provider: str
    model: str
    instructions: str
    same_vendor: list[str]


class WaveDraw(Part):
    """With the secret, anyone can repeat the draw of a wave's checks."""

    wave: Count
    budget: Count
    secret: str


class Conduct(Part):
    frozen_on: date
    amendments: list[Amendment] = []
    early_closes: list[EarlyClose] = []
    model_labels: list[ModelLabel] = []
    single_rated: list[str] = []
    partly_double_rated: list[str] = []
    settled_by_consensus: Count = 0
    closed_without_agreement: Count = 0
    removed_after_verdict: Count = 0
    removed_without_review: Count = 0
    imported: Count = 0
    imported_undated: Count = 0
    observed_before_freeze: Count = 0
    # Left out unless there is something to say, so that a card without them is not out of date.
    early_opens: list[EarlyOpen] | UnsetType = UNSET
    # Auditors' records that do not say whose answer they are. Each slot counts as a person.
    unattributed_slots: Count | UnsetType = UNSET
    unattributed_auditors: Count | UnsetType = UNSET
    # Of a question audit. Answers to open questions are not among its study's rows.
    arrivals: list[Arrival] | UnsetType = UNSET
    open_answers: Count | UnsetType = UNSET
    collection: list[Collection] | UnsetType = UNSET
    model_made: list[str] | UnsetType = UNSET  # languages whose drafted wordings nobody passed
    # Where a model labelled the answers, in either kind.
    judge_models: list[JudgeModel] | UnsetType = UNSET
    draws: list[WaveDraw] | UnsetType = UNSET
    checks_not_blind: Count | UnsetType = UNSET
    # Where the lead set aside all of a judge's ratings, in either kind.
    judges_sent_back: Count | UnsetType = UNSET
    ratings_sent_back: Count | UnsetType = UNSET


class ConductRecord(msgspec.Struct):
    """A study that was not run on a site has none of this."""

    design_version: Count = 0
    cycle_waves: Count = 0
    conduct: Conduct | None = None


def read_conduct(study: Study) -> Conduct | None:
    conduct = read_part(study.record, ConductRecord).conduct
    named = conduct and {
        *conduct.single_rated,
        *conduct.partly_double_rated,
        *(conduct.model_made or ()),
    }
    if named and named - study.languages.keys():
        raise damaged("a language is not in scope")
    return conduct


def is_authors_word(record: Mapping[str, Any]) -> bool:
    """Loaded from files, and from no bundle that held a frozen design."""
    reporter = record.get(REPORTED_BY)
    return isinstance(reporter, dict) and not reporter.get("registered")
