"""Question studies, written out, and their cards as a reader gets them."""

import html
import itertools
import json
import re
from dataclasses import replace

import polars as pl
from django.utils.html import strip_tags

from geo1000.cards.standalone import standalone_page
from panels.method.card import compute_card
from panels.method.study import DEFAULTS, QUESTION_OBSERVATIONS, Header, Study
from panels.method.vocabulary import StudyKind
from tests.panels.method.figures.made_up import language

REPEATS = 10
_numbers = itertools.count()


def answers(product, passes, **columns):
    """A question for each number in `passes`, of whose ten answers that many pass."""
    return [
        DEFAULTS
        | {"id": f"a{next(_numbers)}", "wave": 1, "entity": "Example Instruments", "language": "en"}
        | {"product": product, "question": f"q{question:04}"}
        | {"outcome": "PASS" if repeat < passing else "ISSUE"}
        | columns
        for question, passing in enumerate(passes)
        for repeat in range(REPEATS)
    ]


def labelled(rows):
    """By a model that passes everything, with every other answer checked."""
    return [
        row
        | {"model_outcome": "PASS", "check_chance": 0.5}
        | (
            {"checked": False, "outcome": None}
            if (place + place // REPEATS) % 2
            else {"checked": True}
        )
        for place, row in enumerate(rows)
    ]


def question_study(rows, *, labels_only=(), **parts):
    header = Header("Test", "", "", "Example Office", method_version=2, repeats=REPEATS)
    tags = {"en", *(row["language"] for row in rows)}
    given = Study(
        replace(header, study_kind=StudyKind.QUESTIONS),
        {},
        {tag: replace(language(), judged=tag not in labels_only) for tag in tags},
        [],
        QUESTION_OBSERVATIONS.to_frame(),
        **parts,
    )
    return replace(given, observations=pl.DataFrame(rows, schema=given.schema))


def card_of(given):
    return json.loads(json.dumps(compute_card(given)))


def page_of(given):
    return standalone_page(card_of(given))


def text_of(markup):
    body = re.sub("<style>.*?</style>", "", markup, flags=re.DOTALL)
    return " ".join(html.unescape(strip_tags(body.replace("<", " <"))).split())


def lines_about(name, page):
    lines = re.findall(r"<tr>.*?</tr>|<li[ >].*?</li>", page, re.DOTALL)
    return " | ".join(text for line in lines if (text := text_of(line)).startswith(name))
