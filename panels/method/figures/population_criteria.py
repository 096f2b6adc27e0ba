"""A population audit's scores on each criterion."""

from typing import TypedDict

from panels.method.estimator import Difference, Interval, Score
from panels.method.figures.countries import country_figures
from panels.method.figures.criteria import CriterionScale, criterion_scale, judged_by
from panels.method.figures.languages import language_figures
from panels.method.figures.scores import PopulationFigures, Shown, population_figures
from panels.method.study import Study
from panels.method.tally import Tally


class LanguageScores(TypedDict):
    compared: list[str]
    equal_language_score: Score | None
    floor: Interval | None
    gap: Difference | None
    rows: dict[str, Shown]


class CriterionFigures(CriterionScale, PopulationFigures):
    languages: LanguageScores
    countries: dict[str, Shown]


def criterion_figures(study: Study, key: str) -> CriterionFigures:
    tally = Tally.of(judged_by(study, key))
    languages, countries = language_figures(tally), country_figures(tally)
    return {
        **criterion_scale(study, key, tally.rows, tally.ratings),
        **population_figures(tally),
        "languages": {
            "compared": languages["compared"],
            "equal_language_score": languages["equal_language_score"],
            "floor": languages["floor"],
            "gap": languages["gap"],
            "rows": {tag: _shown(row) for tag, row in languages["rows"].items()},
        },
        "countries": {code: _shown(row) for code, row in countries["rows"].items()},
    }


def _shown(row: Shown) -> Shown:
    return {
        "scored_people": row["scored_people"],
        "effective_n": row["effective_n"],
        "score": row["score"],
        "unknown_range": row["unknown_range"],
        "withheld": row["withheld"],
    }
