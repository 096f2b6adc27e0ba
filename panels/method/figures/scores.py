"""What the thresholds let a card show of a score, and the population score."""

from dataclasses import dataclass
from typing import NotRequired, TypedDict

import polars as pl

from panels.method.estimator import WHOLE, Estimate, Sample, Score, estimates, unknown_bounds
from panels.method.figures.unweighted_languages import UNWEIGHTED
from panels.method.people import People
from panels.method.ratios import reaches
from panels.method.study import Thresholds
from panels.method.tally import Tally
from panels.method.vocabulary import SURVEY_PANELS, Method, Obstacle, Panel


class Range(TypedDict):
    low: float
    high: float


class Shown(TypedDict):
    scored_people: int
    effective_n: float
    score: Score | None
    unknown_range: Range | None
    withheld: str | None


class PopulationScore(Score):
    cover: float
    speaks_for: float


class PopulationBasis(TypedDict):
    scored_people: int
    effective_n: float
    withheld: str | None
    exploratory: bool
    partial: bool
    size: NotRequired[float]  # since method 2


class PopulationFigures(TypedDict):
    population_score: PopulationScore | None
    population_unknown_range: Range | None
    population_basis: PopulationBasis


@dataclass(frozen=True)
class Assessment:
    """`estimate` is None whenever the score is withheld, so no caller can show it by mistake."""

    people: int
    effective_n: float
    size: float
    estimate: Estimate | None = None
    unknown_range: Range | None = None
    withheld: Obstacle | None = None

    def shown(self) -> Shown:
        return {
            "scored_people": self.people,
            "effective_n": self.effective_n,
            "score": self.estimate.score() if self.estimate else None,
            "unknown_range": self.unknown_range,
            "withheld": self.withheld.value if self.withheld else None,
        }

    @property
    def too_small(self) -> bool:
        """For any score, or even a range."""
        return self.withheld in (Obstacle.TOO_FEW_PEOPLE, Obstacle.TOO_FEW_CHECKS)

    def short_of(self, threshold: float, thresholds: Thresholds) -> Obstacle | None:
        """Beyond `exploratory`, checks need make up only half of a threshold."""
        if not reaches(self.effective_n, threshold):
            return Obstacle.TOO_FEW_PEOPLE
        if not reaches(self.size, min(threshold, max(thresholds.exploratory, threshold / 2))):
            return Obstacle.TOO_FEW_CHECKS
        return None

    def is_exploratory(self, thresholds: Thresholds) -> bool:
        return bool(self.estimate and self.short_of(thresholds.estimate, thresholds))

    def obstacles(self, cover: float, thresholds: Thresholds) -> list[Obstacle]:
        """What keeps the score from being an estimate."""
        low_cover = None if reaches(cover, thresholds.min_cover) else Obstacle.LOW_COVER
        found = self.short_of(thresholds.estimate, thresholds), low_cover, self.withheld
        return [obstacle for obstacle in dict.fromkeys(found) if obstacle]


NOBODY = Assessment(0, 0.0, 0.0, withheld=Obstacle.TOO_FEW_PEOPLE)


def assess(sample: Sample, thresholds: Thresholds) -> Assessment:
    return assess_each(sample, thresholds).get(WHOLE, NOBODY)


def assess_each(sample: Sample, thresholds: Thresholds) -> dict[int, Assessment]:
    bounds = unknown_bounds(sample) if sample.unknown.any() else {}
    return {
        score: assessed(found, *bounds.get(score, (found.value, found.value)), thresholds)
        for score, found in estimates(sample).items()
    }


def assessed(found: Estimate, low: float, high: float, thresholds: Thresholds) -> Assessment:
    sizes = found.people, found.effective_n, found.size
    if lacking := Assessment(*sizes).short_of(thresholds.exploratory, thresholds):
        return Assessment(*sizes, withheld=lacking)
    unknown_range = Range(low=low, high=high)
    if not reaches(thresholds.max_unknown, high - low):
        return Assessment(*sizes, None, unknown_range, Obstacle.TOO_MANY_UNKNOWN)
    return Assessment(*sizes, found, unknown_range)


def assess_population(tally: Tally, alike: pl.DataFrame | None = None) -> tuple[Assessment, People]:
    """`alike` holds the people's results, where they are not those of all their answers."""
    header, weights = tally.study.header, tally.weights
    panels = SURVEY_PANELS if header.method == Method.COMBINED else [Panel.POPULATION]
    people = tally.people(panels, alike)
    shares = weights.language_population * weights.main_language
    found = assess(people.of_languages(shares), header.thresholds)
    if tally.study.record.get(UNWEIGHTED):
        sizes = found.people, found.effective_n, found.size
        found = Assessment(*sizes, withheld=Obstacle.UNWEIGHTED_LANGUAGE)
    return found, people


def population_figures(tally: Tally) -> PopulationFigures:
    header, weights = tally.study.header, tally.weights
    found, people = assess_population(tally)
    shown = found.shown()
    score: PopulationScore | None = None
    if shown["score"]:
        covered = weights.covered_by_language(people.has_people)[weights.main_language].sum()
        score = {
            **shown["score"],
            "cover": float(covered / (weights.language_population * weights.main_language).sum()),
            "speaks_for": float(covered / weights.eligible_population),
        }
    basis: PopulationBasis = {
        "scored_people": shown["scored_people"],
        "effective_n": shown["effective_n"],
        "withheld": shown["withheld"],
        "exploratory": found.is_exploratory(header.thresholds),
        "partial": score is not None and not reaches(score["cover"], header.thresholds.min_cover),
    }
    if tally.has_values:
        basis["size"] = found.size
    return {
        "population_score": score,
        "population_unknown_range": shown["unknown_range"],
        "population_basis": basis,
    }
