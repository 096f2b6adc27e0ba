"""The question card as plain JSON data. docs/card-json.md explains each key."""

from typing import Any, Literal, TypedDict

from panels.method.estimator import Difference, Interval, Score
from panels.method.figures.agreement import Agreement
from panels.method.figures.card import Measured
from panels.method.figures.criteria import CriterionScale
from panels.method.figures.gates import Attribution
from panels.method.figures.language_review import Sources
from panels.method.figures.languages import Uncompared
from panels.method.figures.mistakes import CheckFigures, ModelFigures
from panels.method.figures.scores import Range


class Counts(TypedDict):
    answers: int
    scored: int
    unknown: int
    judged: int
    passes: int
    outcomes: dict[str, int]


class Figure(TypedDict):
    size: float
    score: Score | None
    unknown_range: Range | None
    withheld: str | None
    counts: Counts
    model: ModelFigures | None


class AcrossQuestions(Range):
    established: bool


class Comparison(Difference):
    across_questions: AcrossQuestions | None


class Rank(TypedDict):
    best: int
    worst: int


class Unknowns(TypedDict):
    missing: int
    invalid: int
    access_failures: int
    unjudged: int
    undecided: int


class LanguageComparison(TypedDict):
    compared: list[str]
    uncompared: list[Uncompared]
    lowest: str | None
    highest: str | None
    floor: Interval | None
    gap: Difference | None


class OfACriterion(TypedDict, total=False):
    levels: dict[str, int]


class ProductFigures(Figure, LanguageComparison, OfACriterion):
    unknowns: Unknowns
    cells: int
    identical_cells: int
    scored_questions: int
    errors: dict[str, int]
    drift: dict[str, int]
    across_questions: Range | None
    languages: dict[str, Figure]
    topics: dict[str, Figure]
    questions: dict[str, Figure]
    change: Comparison | None
    against: dict[str, Comparison]
    rank: Rank | None


# By wave, entity and product.
Waves = dict[str, dict[str, dict[str, ProductFigures]]]


class QuestionHeader(TypedDict):
    name: str
    owner: str
    surface: str
    synthetic: bool
    repeats: int


class LanguageInScope(TypedDict):
    judged: bool
    repeats: int
    gates: dict[str, str]
    gate_failures: list[str]
    attribution: Attribution
    agreement: Agreement | None


class StudyCounts(TypedDict):
    rows: int
    missing: int
    labels_only: int
    unjudged: int
    invalid: dict[str, int]


class CriterionFigures(CriterionScale):
    waves: Waves


class QuestionCard(TypedDict):
    format: int
    method_version: int
    kind: Literal["questions"]
    header: QuestionHeader
    thresholds: dict[str, float]
    measured: Measured | None
    periods: dict[str, Measured]
    latest_wave: int | None
    people: int | None
    counts: StudyCounts
    products: dict[str, dict[str, str]]
    entities: dict[str, dict[str, str]]
    questions: dict[str, dict[str, str]]
    languages: dict[str, LanguageInScope]
    labels_only: list[str]
    waves: Waves
    checks: CheckFigures | None
    criteria: dict[str, CriterionFigures]
    gate_changes: list[dict[str, Any]]
    tracing: dict[str, Sources]
    record: dict[str, Any]
