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
class Study:
    """With no `countries`, every cell and observation is in `NO_COUNTRY`."""

    header: Header
    countries: Mapping[str, Country]
    languages: Mapping[str, Language]
    frame: Sequence[Cell]
    observations: pl.DataFrame
    ratings: pl.DataFrame = field(default_factory=RATINGS.to_frame)
    measured: tuple[date, date] | None = None
    record: Mapping[str, Any] = field(default_factory=dict)
