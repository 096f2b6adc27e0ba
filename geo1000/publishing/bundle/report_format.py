"""What a private report seals beside its card. Only add to it, since reports verify for good.

An `excerpt` is the salted digest of some `Words`, which are kept apart so that they can be erased.
"""

from collections.abc import Iterator
from typing import TypedDict

from panels.method.card import card_and_waves
from panels.method.estimator import Interval
from panels.method.figures.comparisons import WaveScores
from panels.method.study import Study

FORMAT = 1

Words = dict[str, str]


class Sighting(TypedDict):
    """In one wave, `answers` of the `scored` have a verdict that shows a finding.

    Apart from those, `labels` of the `labelled` have a model's label that does.
    """

    wave: int
    answers: int
    critical: int
    scored: int
    labels: int
    labelled: int
    rate: Interval | None


class Quote(TypedDict):
    excerpt: str  # `quote` and `gloss`
    language: str
    product: str
    by_model: bool


class Page(TypedDict):
    """How many of the answers that show a finding cite it, and how many `others` do."""

    excerpt: str  # `page`
    kind: str
    answers: int
    labels: int
    others: int


class Action(TypedDict):
    excerpt: str | None  # `owner` and `action`
    fixed_on: str | None


class Item(TypedDict):
    """`seen` is the last wave that shows it, and `now` the last that says anything of it.

    `before` is the wave before `seen`, if the finding was known by then.
    """

    entity: str
    fact: str
    source: str
    course: str
    before: Sighting | None
    seen: Sighting
    now: Sighting
    languages: list[str]
    products: list[str]
    owners: dict[str, int]
    quote: Quote | None
    pages: list[Page]
    fix: Action | None


class Mark(TypedDict):
    """A fix, under the first wave that could show its effect."""

    entity: str
    wave: int
    fixed_on: str


class FixList(TypedDict):
    """`open` and `gone` count findings, listed or not. Neither counts those `of_rivals`."""

    open: int
    gone: int
    of_rivals: int
    findings: list[Item]
    marks: list[Mark]


class Content(TypedDict):
    format: int
    client: str
    prepared_on: str
    logo: str | None  # its SHA-256
    waves: dict[str, WaveScores]
    fix_list: FixList | None  # A loaded study has none.


def wave_scores(study: Study) -> dict[str, WaveScores]:
    """A question card has each wave's scores itself."""
    return {} if study.header.is_question_audit else card_and_waves(study)[1]


def excerpts_of(content: Content) -> Iterator[str]:
    for item in content["fix_list"]["findings"] if content["fix_list"] else ():
        parts = [item["quote"], *item["pages"], item["fix"]]
        yield from (part["excerpt"] for part in parts if part and part["excerpt"])
