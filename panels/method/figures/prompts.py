"""A population audit's results by prompt."""

from typing import TypedDict

import polars as pl

from panels.method.figures.scores import Shown, assess_population
from panels.method.study import Question
from panels.method.tally import IN_SURVEY, Tally, counts_by
from panels.method.vocabulary import Outcome


class _Asked(TypedDict):
    topic: str
    wording: str
    observations: int
    outcomes: dict[str, int]


class PromptFigures(_Asked, Shown):
    exploratory: bool


def prompt_figures(tally: Tally) -> dict[str, PromptFigures]:
    """Homes and guesses stay those of the whole study."""
    study, thresholds = tally.study, tally.study.header.thresholds
    keys = tally.observations["question"].drop_nulls().unique()
    if keys.is_empty():
        return {}
    survey = tally.rows.select("question", "panel", "outcome", "checked").filter(IN_SURVEY)
    asked = counts_by(survey, "question", "outcome")
    verdicts = counts_by(survey.filter(pl.col("checked")), "question", "outcome")
    at_home = tally.at_home.partition_by("question", as_dict=True)
    figures: dict[str, PromptFigures] = {}
    for key in sorted(keys):
        alike = tally.alike(at_home.get((key,), tally.at_home.clear()))
        found, _ = assess_population(tally, alike)
        question = study.questions.get(key, Question())
        figures[key] = {
            "topic": question.topic,
            "wording": question.wording,
            "observations": asked[key].total(),
            "outcomes": {outcome.value: verdicts[key][outcome] for outcome in Outcome},
            **found.shown(),
            "exploratory": found.is_exploratory(thresholds),
        }
    return figures
