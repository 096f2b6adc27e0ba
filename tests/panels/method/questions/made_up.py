"""Small question studies."""

import itertools

import polars as pl

from panels.method.study import DEFAULTS, QUESTION_OBSERVATIONS, Header, Study
from panels.method.vocabulary import StudyKind
from tests.panels.method.figures.made_up import language

_numbers = itertools.count()
PLACE = {"wave": 1, "entity": "E", "product": "A", "language": "en"}


def answers(count, outcome="PASS", *, first=0, **columns):
    """One answer to each of `count` questions, numbered from `first`."""
    return [
        {"id": f"a{next(_numbers):06}", "question": f"q{number}", "outcome": outcome}
        | PLACE
        | DEFAULTS
        | columns
        for number in range(first, first + count)
    ]


def question_study(observations, languages=None, **header):
    return Study(
        Header(
            "Test", "", "", "Office", method_version=2, study_kind=StudyKind.QUESTIONS, **header
        ),
        {},
        languages or {"en": language()},
        [],
        pl.DataFrame(observations, schema=QUESTION_OBSERVATIONS),
    )
