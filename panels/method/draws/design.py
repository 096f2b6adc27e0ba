"""What a draw depends on, and what it gives."""

import hashlib
import json
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from panels.method.study import Cell, Country, Language, Thresholds
from panels.method.vocabulary import Method, Panel, PriorityFactor
from panels.method.weights import Weights


class Slots(NamedTuple):
    wave: int
    panel: Panel
    country: str
    language: str
    people: int


@dataclass(frozen=True, kw_only=True)
class Design:
    seed: str
    countries: Mapping[str, Country]
    languages: Mapping[str, Language]
    frame: Sequence[Cell]
    thresholds: Thresholds = field(default_factory=Thresholds)
    method: Method = Method.SEPARATE
    waves: int = 1
    people_per_wave: int = 1000
    response_rate: float = 1.0
    answers_per_person: int = 1  # for the planner alone
    # Respondents over the cycle. A language's own target holds whether or not it falls short.
    fairness_target: int = 200
    language_targets: Mapping[str, int] = field(default_factory=dict)
    period: int = 2
    people_per_visit: int = 1
    people_per_incident_visit: int = 3
    priority_weights: Mapping[PriorityFactor, float] = field(
        default_factory=lambda: dict.fromkeys(PriorityFactor, 1.0)
    )
    # By country, each from 0 to 1.
    priority_factors: Mapping[str, Mapping[PriorityFactor, float]] = field(default_factory=dict)
    fallback_language: str | None = None

    def __post_init__(self) -> None:
        factors = [value for one in self.priority_factors.values() for value in one.values()]
        requirements = {
            "waves, period and people_per_visit must be at least 1": (
                min(self.waves, self.period, self.people_per_visit) >= 1
            ),
            "people_per_incident_visit must exceed people_per_visit": (
                self.people_per_incident_visit > self.people_per_visit
            ),
            "people_per_wave must be at least 1": self.people_per_wave >= 1,
            "response_rate must be above 0 and at most 1": 0 < self.response_rate <= 1,
            "priority_weights cannot be negative": all(
                weight >= 0 for weight in self.priority_weights.values()
            ),
            "priority_factors must be from 0 to 1": all(0 <= value <= 1 for value in factors),
            "language_targets must name languages in scope": (
                self.language_targets.keys() <= self.languages.keys()
            ),
            "fallback_language must be in scope": self.fallback_language in {None, *self.languages},
        }
        if broken := [message for message, holds in requirements.items() if not holds]:
            raise ValueError("; ".join(broken))

    @cached_property
    def weights(self) -> Weights:
        return Weights(self.countries, self.languages, self.frame)

    @cached_property
    def weighted_cells(self) -> dict[str, list[Cell]]:
        """By language, its cells in CE-4 and CE-5 countries, in order of country."""
        cells = defaultdict(list)
        for cell, weighted in zip(self.weights.cells, self.weights.weighted, strict=True):
            if weighted:
                cells[cell.language].append(cell)
        return dict(cells)

    def lot(self, *purpose: str | int) -> int:
        """A random 256-bit number. Unlike a library's generator, a hash never changes."""
        return int.from_bytes(hashlib.sha256(json.dumps([self.seed, *purpose]).encode()).digest())
