"""An audit's observations as answers, held to what the method lets a page show."""

from typing import Any

import polars as pl

from completion_eval.answers.metrics import report
from completion_eval.answers.sections import SHARES, sentence
from completion_eval.answers.vocabulary import COLUMNS, Answers, Result
from completion_eval.cautions import Caution, raised
from completion_eval.wording import Wording
from panels.method.estimator import beta_interval
from panels.method.ratios import reaches
from panels.method.study import Study
from panels.method.vocabulary import NO_COUNTRY, Outcome, Panel

RESULTS = {
    Outcome.PASS: Result.CORRECT,
    Outcome.ISSUE: Result.WRONG,
    Outcome.CRITICAL: Result.WRONG,
    Outcome.NO_ANSWER: Result.UNANSWERED,
}
ANSWERS = [outcome for outcome, result in RESULTS.items() if result != Result.UNANSWERED]


def observed_report(study: Study) -> dict[str, Any] | None:
    """Counts the same rows as the card's count rates. None while none of them is scored.

    A question audit has none: its answers are no sample of people, and its waves are never pooled.
    """
    observations, header = study.observations, study.header
    if header.is_question_audit:
        return None
    eligible = [code for code, country in study.countries.items() if country.eligible]
    outcome, country = pl.col("outcome"), pl.col("country")
    responses = observations.lazy().filter(
        pl.col("invalid").is_null(),
        pl.col("panel").is_in([Panel.POPULATION, Panel.FAIRNESS]),
        country.is_in([*eligible, NO_COUNTRY]),
        outcome.ne_missing(Outcome.ACCESS_FAILURE.value),
    )
    is_scored, is_answered = outcome.is_in(list(RESULTS)), outcome.is_in(ANSWERS)
    person = pl.col("participant")
    tally = responses.group_by("language", "country", "outcome").len("times").collect()
    people_scored, people_answered = (
        responses.select(
            scored=person.filter(is_scored).n_unique(),
            answered=person.filter(is_answered).n_unique(),
        )
        .collect()
        .row(0)
    )
    rows = tally.filter(is_scored).select(
        "times",
        "language",
        setting=pl.lit(header.product),
        question=None,
        outcome=outcome.cast(pl.String).replace(RESULTS),
        critical=outcome == Outcome.CRITICAL.value,
        should_refuse=False,
        confidence=None,
        country=country.cast(pl.String).replace(NO_COUNTRY, None),
        completed_by=None,
    )
    if rows.is_empty():
        return None
    scored = int(rows["times"].sum())
    cautions = raised({Caution.NOT_SCORED: observations.height - scored})
    result = report(Answers(rows.cast(COLUMNS), cautions))
    figures = result["settings"][header.product]
    decided = reaches(header.thresholds.max_unknown, 1 - scored / int(tally["times"].sum()))
    # Checks favour the answers that a model failed, so their verdicts give no share.
    if "check_chance" in observations and (observations["check_chance"] < 1).any():
        decided = False
    for name in SHARES:
        people = people_answered if name == "conditional_accuracy" else people_scored
        enough = people and decided and reaches(people, header.thresholds.exploratory)
        _restate(figures[name], people if enough else None)
        # A language's or a country's score is the card's to give, with its weights and ladder.
        for groups in figures["by"].values():
            for group in groups.values():
                _restate(group[name], None)
    figures["sentence"] = sentence(header.product, figures, Wording())
    return result


def _restate(share: dict[str, Any], people: int | None) -> None:
    """One person's answers are not independent, so the interval's size is the number of people."""
    if people is None:
        share.update(value=None, low=None, high=None)
    else:
        share["low"], share["high"] = beta_interval(share["value"], people)
