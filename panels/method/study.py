"""A study: everything a card is computed from, as codes without text."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from typing import Any

import polars as pl

from panels.method.vocabulary import (
    ELIGIBLE,
    MAIN,
    WEIGHTED,
    Drift,
    Eligibility,
    ErrorKind,
    FrameSource,
    Frequency,
    Gate,
    GateState,
    Invalidity,
    LanguageSet,
    Method,
    Outcome,
    Panel,
    StudyKind,
    Support,
)

OBSERVATIONS = pl.Schema(
    {
        "id": pl.String(),
        "participant": pl.String(),
        "wave": pl.UInt16(),
        "panel": pl.Enum(Panel),
        "country": pl.Categorical(),
        "language": pl.Categorical(),
        "outcome": pl.Enum(Outcome),  # null: not judged yet
        "error": pl.Enum(ErrorKind),
        "drift": pl.Enum(Drift),
        "invalid": pl.Enum(Invalidity),  # null: valid
    }
)
# What format 2 adds in both kinds. `outcome` holds only people's verdicts.
_SINCE_FORMAT_2 = {
    "question": pl.Categorical(),
    "model_outcome": pl.Enum(Outcome),  # null: no label
    "check_chance": pl.Float64(),  # as drawn, whatever became of the row
    "checked": pl.Boolean(),  # drawn, with or without a verdict yet
}
OBSERVATIONS_2 = pl.Schema({**OBSERVATIONS, **_SINCE_FORMAT_2})
# In a question audit, `participant` is null unless a person asked.
QUESTION_OBSERVATIONS = pl.Schema(
    {
        **{name: kind for name, kind in OBSERVATIONS.items() if name not in ("panel", "country")},
        "product": pl.Categorical(),
        "entity": pl.Categorical(),
        **_SINCE_FORMAT_2,
        "identical": pl.Boolean(),
        "missing": pl.Boolean(),  # planned, but no answer came
    }
)
DEFAULTS = {"check_chance": 1.0, "checked": True, "identical": False, "missing": False}
CELL = ("wave", "entity", "product", "language", "question")
NOT_APPLICABLE = "NOT_APPLICABLE"  # a level of every criterion, which does not fail
RATINGS = pl.Schema({"observation": pl.String(), "judge": pl.String(), "outcome": pl.Enum(Outcome)})


@dataclass(frozen=True)
class Thresholds:
    exploratory: float = 30
    estimate: float = 100
    candidate: float = 200
    max_unknown: float = 0.10
    min_cover: float = 0.80


@dataclass(frozen=True)
class Header:
    """In a question audit, `entity` and `product` are empty unless all rows share them."""

    name: str
    entity: str
    product: str
    owner: str
    surface: str = ""
    synthetic: bool = False
    frame_source: FrameSource = FrameSource.SUPPLIED
    method: Method = Method.SEPARATE
    thresholds: Thresholds = Thresholds()
    method_version: int = 1  # `format` in study.toml
    study_kind: StudyKind = StudyKind.POPULATION  # `kind` in study.toml
    repeats: int = 1

    @property
    def is_question_audit(self) -> bool:
        return self.study_kind == StudyKind.QUESTIONS


@dataclass(frozen=True)
class Country:
    status: Eligibility
    population: int
    frequency: Frequency | None = None

    @property
    def eligible(self) -> bool:
        return self.status in ELIGIBLE

    @property
    def weighted(self) -> bool:
        return self.status in WEIGHTED


@dataclass(frozen=True)
class Language:
    support: Support
    sets: tuple[LanguageSet, ...] = ()
    reason: str = ""
    domain: str = ""
    gates: Mapping[Gate, GateState] = field(
        default_factory=lambda: dict.fromkeys(Gate, GateState.NOT_ASSESSED)
    )
    repeats: int | None = None  # None: the header's
    judged: bool = True  # False: labels only

    @property
    def main(self) -> bool:
        return self.support in MAIN


@dataclass(frozen=True)
class Cell:
    country: str
    language: str
    population: int
    planned: int | None = None


@dataclass(frozen=True)
class Question:
    topic: str = ""
    wording: str = ""  # in any one language, for the card's readers


@dataclass(frozen=True)
class Criterion:
    fails: Mapping[str, bool]  # by level, in the order of the scale
    name: str = ""


def level_column(criterion: str) -> str:
    return f"criterion_{criterion}"


def model_level_column(criterion: str) -> str:
    return f"model_criterion_{criterion}"


@dataclass(frozen=True)
class Study:
    """With no `countries`, every cell and observation is in `NO_COUNTRY`.

    A question audit has neither countries nor a frame. `observations` may lack the columns that
    format 2 added, and `ratings` may have a `level_column` for each criterion.
    """

    header: Header
    countries: Mapping[str, Country]
    languages: Mapping[str, Language]
    frame: Sequence[Cell]
    observations: pl.DataFrame
    ratings: pl.DataFrame = field(default_factory=RATINGS.to_frame)
    measured: tuple[date, date] | None = None
    record: Mapping[str, Any] = field(default_factory=dict)
    # Format 2. Each of these three is empty, or names all that the observations do.
    questions: Mapping[str, Question] = field(default_factory=dict)
    products: Mapping[str, str] = field(default_factory=dict)  # each one's surface
    entities: Mapping[str, str] = field(default_factory=dict)  # each one's `EntityRole`
    criteria: Mapping[str, Criterion] = field(default_factory=dict)
    periods: Mapping[int, tuple[date, date]] = field(default_factory=dict)  # `measured`, by wave

    @property
    def schema(self) -> pl.Schema:
        """The columns of the observations that figures depend on."""
        if self.header.method_version == 1:
            return OBSERVATIONS
        columns = QUESTION_OBSERVATIONS if self.header.is_question_audit else OBSERVATIONS_2
        levels = (name(key) for key in self.criteria for name in (level_column, model_level_column))
        return pl.Schema({**columns, **dict.fromkeys(levels, pl.Categorical())})

    def completed(self) -> pl.DataFrame:
        """The observations, with the default in each column of the schema that they lack."""
        return self.observations.with_columns(
            pl.lit(DEFAULTS.get(name), kind).alias(name)
            for name, kind in self.schema.items()
            if name not in self.observations.columns
        )

    def repeats_in(self, language: str) -> int:
        return self.languages[language].repeats or self.header.repeats
