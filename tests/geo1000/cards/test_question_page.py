import html
import re
from dataclasses import replace

import polars as pl
import pytest
from django.template import Engine

from geo1000.cards import standalone
from panels.method.study import Criterion, Question
from tests.browser.accessibility.checks import faults_of
from tests.geo1000.cards.made_up import (
    answers,
    labelled,
    lines_about,
    page_of,
    question_study,
    text_of,
)
from tests.panels.method.figures.made_up import scoring, study

GOOD, FAIR = [9] * 20, [6] * 20
HOSTILE = '"><img src=x onerror=alert(1)>{{ 7|add:7 }}%(x)s{0}'
SOURCING = {"sourcing": Criterion({"sound": False, "poor": True}, "Sourcing")}


@pytest.fixture(autouse=True)
def _no_missing_variable(monkeypatch):
    monkeypatch.setattr(
        standalone, "Engine", lambda **options: Engine(**options, string_if_invalid="[missing]")
    )


def everything(name="Orion"):
    """Two waves and entities, labels, a criterion, and a record that names models."""
    rows = [
        row
        | {"criterion_sourcing": row["outcome"] and "sound", "model_criterion_sourcing": "sound"}
        for entity in (name, "Sample Optics")
        for wave, passes in ((1, GOOD), (2, FAIR))
        for product in (name, "items")
        for tag in ("en", "tr")
        for row in labelled(answers(product, passes, wave=wave, entity=entity, language=tag))
    ]
    served = [
        {"wave": wave, "product": name, "label": f"{name}-{wave}", "observations": 9}
        for wave in (1, 2)
    ]
    judge = {
        "waves": [1, 2],
        "provider": name,
        "model": name,
        "instructions": name,
        "same_vendor": [name],
    }
    conduct = {
        "frozen_on": "2027-01-01",
        "model_labels": served,
        "judge_models": [judge],
        "checks_not_blind": 7,
    }
    return question_study(
        rows,
        entities={name: "client", "Sample Optics": "rival"},
        questions={f"q{number:04}": Question(name, f"{name}?") for number in range(20)},
        criteria=SOURCING,
        record={"design_version": 1, "conduct": conduct},
    )


@pytest.mark.parametrize(
    "given",
    [
        question_study([]),
        question_study(answers("Orion", [5], language="sw"), labels_only=["sw"]),
        question_study(answers("Orion", GOOD) + answers("Orion", FAIR, wave=2, outcome=None)),
        everything(HOSTILE),
    ],
    ids=["empty", "labels only", "unjudged", "everything"],
)
def test_a_page_is_whole_needs_nothing_else_and_keeps_text_as_text(given):
    page = page_of(given)
    assert not re.search(r"\[missing\]|<script|<img| style=|https?:|None", page)
    ids = re.findall(r' id="([^"]+)"', page)
    assert len(ids) == len(set(ids))
    assert set(re.findall(r'(?:href="#|labelledby=")([^"]+)"', page)) <= set(ids)
    assert (HOSTILE in html.unescape(page)) == bool(given.criteria)
    assert "This card speaks of answers, never of people or countries." in page


def test_the_trend_marks_another_model_and_the_card_names_the_judge():
    text = text_of(page_of(everything()))
    for said in [
        "Served by Orion-2, and before by Orion-1",
        "One unchanged wave in twenty will show a change by chance.",
        "It comes from the vendor of Orion",
        "7 Checks that were not blind",
        "People checked 1,600 of a model’s 3,200 labels. They overturned 400 of 1,600",
        "Only the study’s author vouches that the checks were drawn at random.",
        "chance of a check was 50.0%,",
        "Changes established over 2 waves: 2 of 2.",
        "Sourcing 100",
    ]:
        assert said in text


def test_a_cell_without_a_score_has_counts_and_no_colour_and_a_label_is_no_verdict():
    rows = answers("Orion", GOOD) + answers("Orion", [3], language="am")
    rows += answers("Orion", GOOD, language="sw", outcome=None, model_outcome="PASS")
    page = page_of(question_study(rows, labels_only=["sw"]))
    assert lines_about("Amharic", page).startswith("Amharic 3 of 10 passed")
    assert lines_about("Swahili", page).startswith(
        "Swahili No judge reads it Model-labelled: 200 of 200 pass"
    )
    shades = re.findall(r'<bdi>(\w+)</bdi>[^\n]*?</th><td class="([^"]+)"', page)
    assert shades[:3] == [("Amharic", "no-score"), ("English", "over-75"), ("Swahili", "no-score")]


def test_of_very_many_questions_the_page_shows_the_worst():
    page = page_of(question_study(answers("Orion", [9] * 1499 + [0])))
    assert len(page) < 60_000
    assert re.search(r"<bdi>(q\d+)</bdi>", page)[1] == "q1499"
    assert "has all 1,500." in page
    assert "Assisted judging" not in page


def test_a_population_card_of_method_2_calls_estimates_estimates():
    given = study(scoring(180, 200) + scoring(100, 200), method_version=2)
    given = replace(given, record={"design_version": 1, "cycle_waves": 4})
    checked = pl.int_range(pl.len()) % 2 == 0
    observations = given.observations.with_columns(
        question=pl.Series(["Who?"] * 200 + ["Where?"] * 200, dtype=pl.Categorical),
        criterion_sourcing=pl.lit("sound", pl.Categorical),
    )
    judged = replace(given, observations=observations, criteria=SOURCING)
    page = page_of(judged)
    assert "The prompts’ own scores run from 50 to 90." in page
    assert lines_about("Sourcing", page).startswith("Sourcing 100")
    assert "and for missing verdicts" in page
    assert not re.search(r"\[missing\]|Assisted judging|, estimated", page)

    observations = observations.with_columns(
        model_outcome="outcome",
        outcome=pl.when(checked).then("outcome"),
        check_chance=0.5,
        checked=checked,
    )
    page = page_of(replace(given, observations=observations))
    assert "[missing]" not in page
    assert "Critical errors and other rates by language, estimated" in page
    assert "Model-labelled, not checked: 200." in page
    assert "The record names neither the model nor its instructions." in page


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_the_card_is_accessible_on_a_phone_and_in_the_dark(browser, scheme):
    with browser.new_page(color_scheme=scheme) as page:
        page.set_content(page_of(everything()))
        assert faults_of(page) == []
