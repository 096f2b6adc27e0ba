"""What the thresholds let a card show of a score, and the population score."""

from dataclasses import dataclass
from typing import TypedDict

from panels.method.estimator import WHOLE, Estimate, Sample, Score, estimates, unknown_bounds
from panels.method.figures.unweighted_languages import UNWEIGHTED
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


class PopulationFigures(TypedDict):
    population_score: PopulationScore | None
    population_unknown_range: Range | None
    population_basis: PopulationBasis


@dataclass(frozen=True)
class Assessment:
    """`estimate` is None whenever the score is withheld, so no caller can show it by mistake."""

    people: int
    effective_n: float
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

    def obstacles(self, cover: float, thresholds: Thresholds) -> list[Obstacle]:
        """What keeps the score from being an estimate."""
        found = {
            Obstacle.TOO_FEW_PEOPLE: not reaches(self.effective_n, thresholds.estimate),
            Obstacle.LOW_COVER: not reaches(cover, thresholds.min_cover),
        }
        if self.withheld:
            found[self.withheld] = True
        return [obstacle for obstacle, applies in found.items() if applies]


NOBODY = Assessment(0, 0.0, withheld=Obstacle.TOO_FEW_PEOPLE)


def assess(sample: Sample, thresholds: Thresholds) -> Assessment:
    return assess_each(sample, thresholds).get(WHOLE, NOBODY)


def assess_each(sample: Sample, thresholds: Thresholds) -> dict[int, Assessment]:
    bounds = unknown_bounds(sample) if sample.unknown.any() else {}
    return {
        score: _assess(found, *bounds.get(score, (found.value, found.value)), thresholds)
        for score, found in estimates(sample).items()
    }


def _assess(found: Estimate, low: float, high: float, thresholds: Thresholds) -> Assessment:
    if not reaches(found.effective_n, thresholds.exploratory):
        return Assessment(found.people, found.effective_n, withheld=Obstacle.TOO_FEW_PEOPLE)
    unknown_range = Range(low=low, high=high)
    if not reaches(thresholds.max_unknown, high - low):
        return Assessment(
            found.people, found.effective_n, None, unknown_range, Obstacle.TOO_MANY_UNKNOWN
        )
    return Assessment(found.people, found.effective_n, found, unknown_range)


def population_figures(tally: Tally) -> PopulationFigures:
    header, weights = tally.study.header, tally.weights
    people = tally.people(SURVEY_PANELS if header.method == Method.COMBINED else [Panel.POPULATION])
    shares = weights.language_population * weights.main_language
    shown = assess(people.of_languages(shares), header.thresholds).shown()
    if tally.study.record.get(UNWEIGHTED):
        size = shown["scored_people"], shown["effective_n"]
        shown = Assessment(*size, withheld=Obstacle.UNWEIGHTED_LANGUAGE).shown()
    score: PopulationScore | None = None
    if shown["score"]:
        covered = weights.covered_by_language(people.has_people)[weights.main_language].sum()
        score = {
            **shown["score"],
            "cover": float(covered / shares.sum()),
            "speaks_for": float(covered / weights.eligible_population),
        }
    return {
        "population_score": score,
        "population_unknown_range": shown["unknown_range"],
        "population_basis": {
            "scored_people": shown["scored_people"],
            "effective_n": shown["effective_n"],
            "withheld": shown["withheld"],
            "exploratory": score is not None
            and not reaches(shown["effective_n"], header.thresholds.estimate),
            "partial": score is not None
            and not reaches(score["cover"], header.thresholds.min_cover),
        },
    }
