"""Synthetic question studies, the same for the same seed."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from benchmarks.studies import LANGUAGES
from panels.method.draws.checks import check_chances, draw_checks
from panels.method.estimator import Flags, Score
from panels.method.questions.cells import PRODUCT, Cells
from panels.method.questions.figures import parts_by
from panels.method.study import QUESTION_OBSERVATIONS, Header, Language, Question, Study
from panels.method.vocabulary import StudyKind, Support

HEADER = Header(
    "Benchmark", "", "", "Example Audit Office", method_version=2, study_kind=StudyKind.QUESTIONS
)
MONITOR = {"wave": 12, "entity": 3, "product": 5, "language": 12}
REPEATS = 4


@dataclass(frozen=True)
class Judge:
    """Answers pass at a `rate`, and a model mislabels these shares of wrong and right ones."""

    rate: float
    missed: float
    false_alarms: float

    def labels(self, passed: Flags, random: np.random.Generator) -> Flags:
        wrong = random.random(passed.shape) < np.where(passed, self.false_alarms, self.missed)
        return np.asarray(passed != wrong)


# GPT-4 on 3,200 answers to TriviaQA: it passed 66 of 1,161 wrong ones, and failed 94 of 2,039.
GOOD_JUDGE = Judge(2039 / 3200, 66 / 1161, 94 / 2039)
RARE_ERRORS = Judge(0.91, 1 / 3, 0.01)


def question_study(repeats: int, **columns: object) -> Study:
    """Columns that are left out are empty, or take their default."""
    given = pl.DataFrame(columns).with_row_index("id")
    rows = given.cast({"id": pl.String}).with_columns(
        pl.lit(None).alias(name)
        for name in ("participant", "error", "drift", "invalid", "outcome")
        if name not in columns
    )
    rows = rows.cast({name: QUESTION_OBSERVATIONS[name] for name in rows.columns})
    languages = dict.fromkeys(sorted(rows["language"].unique()), Language(Support.UNKNOWN))
    return Study(replace(HEADER, repeats=repeats), {}, languages, [], rows)


def outcomes(passed: Flags) -> pl.Series:
    return pl.Series(["ISSUE", "PASS"]).gather(passed.ravel().astype(np.uint8))


def monitor(answers: int, *, assisted: bool) -> Study:
    """Five products and three entities in twelve languages, over twelve waves."""
    random = np.random.default_rng(1)
    questions = max(1, round(answers / REPEATS / np.prod(list(MONITOR.values()))))
    shape = (*MONITOR.values(), questions, REPEATS)
    places = np.unravel_index(random.permutation(np.prod(shape)), shape)
    wave, entity, product, language, question, _ = map(pl.Series, places)
    passed = random.random(len(wave)) < random.beta(4, 1, shape[:-1])[places[:-1]]
    checks: dict[str, object] = {}
    verdict = outcomes(passed)
    if assisted:
        labels = GOOD_JUDGE.labels(passed, random)
        chance = np.where(labels, 0.25, 0.5)
        checked = pl.Series(random.random(len(wave)) < chance)
        checks = {"model_outcome": outcomes(labels), "check_chance": chance, "checked": checked}
        verdict = verdict.set(~checked, None)
    study = question_study(
        REPEATS,
        wave=wave + 1,
        entity="Entity " + entity.cast(pl.String),
        product="Product " + product.cast(pl.String),
        language=pl.Series(LANGUAGES).gather(language),
        question="q" + question.cast(pl.String),
        outcome=verdict,
        **checks,
    )
    return replace(study, questions={f"q{n}": Question(f"Topic {n % 5}") for n in range(questions)})


def checked_scores(passed: Flags, labels: Flags, budget: int) -> list[Score | None]:
    """A score for each row of answers, from the product's own draw of checks and its estimator.

    Each row is a wave, and each answer a question of its own.
    """
    questions = [f"q{number}" for number in range(passed.shape[1])]
    place = {"entity": "Entity", "product": "Product", "language": "en", "question": questions}

    def waves() -> Iterator[Study]:
        for wave, (truth, label) in enumerate(zip(passed, labels, strict=True), 1):
            study = question_study(
                1, **place, wave=wave, outcome=outcomes(truth), model_outcome=outcomes(label)
            )
            drawn = draw_checks(check_chances(study, wave, budget), secret=f"wave {wave}")
            rows = study.observations.join(drawn.drop("certain"), on="id")
            verdict = pl.when("checked").then("outcome")
            yield replace(study, observations=rows.with_columns(outcome=verdict))

    studies = list(waves())
    whole = replace(studies[0], observations=pl.concat(one.observations for one in studies))
    parts = parts_by(Cells.of(whole).table, PRODUCT, HEADER.thresholds)
    return [part.figure(HEADER.thresholds)["score"] for part in parts.values()]
