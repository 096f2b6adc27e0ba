import json
import re
from dataclasses import replace

import pytest

from panels.method.card import card_and_waves, compute_card, is_question_card
from panels.method.study_format import read_study
from tests.panels.method.figures.made_up import language
from tests.panels.method.questions.made_up import answers, question_study
from tests.paths import ROOT, SECOND_STUDIES

DRAWN = {"model_outcome": "PASS", "check_chance": 0.5}


def product(rows, *arguments, **header):
    return compute_card(question_study(rows, *arguments, **header))["waves"]["1"]["E"]["A"]


def test_a_study_without_rows_has_a_card():
    card, waves = card_and_waves(question_study([]))
    assert is_question_card(card)
    assert (card["waves"], card["latest_wave"], card["checks"], waves) == ({}, None, None, {})


def test_each_unknown_answer_has_its_cause():
    rows = answers(40) + answers(1, None, first=40, missing=True) + answers(2, None, first=41)
    rows += answers(3, "UNKNOWN", first=43) + answers(4, "ACCESS_FAILURE", first=46)
    rows += answers(5, first=50, invalid="WRONG_PROMPT") + answers(61, product="B")
    found = product(rows)
    assert found["unknowns"] == {
        "missing": 7,
        "unjudged": 2,
        "undecided": 3,
        "access_failures": 4,
        "invalid": 5,
    }
    assert (found["withheld"], found["rank"], found["against"]) == ("TOO_MANY_UNKNOWN", None, {})
    assert found["unknown_range"] == pytest.approx({"low": 40 / 61, "high": 1})


def test_labels_alone_give_counts_and_no_score():
    found = product(answers(100, None, model_outcome="PASS"))
    assert (found["score"], found["withheld"]) == (None, "TOO_FEW_CHECKS")
    assert (found["model"]["labels"]["PASS"], found["counts"]["judged"]) == (100, 0)


def test_a_labels_only_language_is_named_and_enters_no_score():
    languages = {"en": language(), "sw": replace(language(), judged=False)}
    rows = answers(40) + answers(40, "ISSUE", language="sw", model_outcome="ISSUE")
    card = compute_card(question_study(rows + answers(1, language="sw", entity="F"), languages))
    found = card["waves"]["1"]["E"]["A"]
    assert (found["score"]["value"], card["labels_only"]) == (pytest.approx(1), ["sw"])
    assert found["uncompared"] == [
        {"language": "sw", "reasons": ["LABELS_ONLY"], "below_floor": False}
    ]
    assert found["languages"]["sw"]["model"]["labels"]["ISSUE"] == 40
    assert card["waves"]["1"]["F"]["A"]["withheld"] == "NOT_TESTED"


def test_the_models_mistakes_are_counted_among_drawn_checks_alone():
    rows = answers(30, **DRAWN) + answers(3, "ISSUE", first=30, **DRAWN)
    rows += answers(30, "ISSUE", first=33, checked=False, **DRAWN)
    rows += answers(2, first=63, model_outcome="CRITICAL")
    study = question_study(rows)
    checks = compute_card(study)["checks"]
    assert checks["by_product"]["A"] == checks["by_language"]["en"] == product(rows)["model"]
    assert (checks["checked"], checks["unchecked"], checks["draw"]) == (35, 30, "author")
    assert (checks["missed"]["value"], checks["false_alarms"]["value"]) == (3 / 33, 1)
    on_site = {"conduct": {"frozen_on": "2026-03-01"}}
    assert compute_card(replace(study, record=on_site))["checks"]["draw"] == "site"
    loaded = on_site | {"reported_by": {"source": "author"}}
    assert compute_card(replace(study, record=loaded))["checks"]["draw"] == "author"


def test_new_questions_are_no_change_and_dropped_ones_hide_it():
    first = answers(20) + answers(20, "ISSUE", first=20)
    same = [row | {"id": f"{row['id']}b", "wave": 2} for row in first]
    added = compute_card(question_study(first + same + answers(40, first=40, wave=2)))["waves"]
    assert added["2"]["E"]["A"]["change"]["value"] == 0
    assert (len(added["1"]["E"]["A"]["questions"]), len(added["2"]["E"]["A"]["questions"])) == (
        0,
        80,
    )
    dropped = compute_card(question_study(first + same[:32]))["waves"]["2"]["E"]["A"]
    assert dropped["score"]
    assert dropped["change"] is None


@pytest.mark.parametrize("name", ["two-waves-assisted", "population-assisted"])
def test_every_key_is_documented(name):
    text = json.dumps(compute_card(read_study(SECOND_STUDIES / name)))
    manual = (ROOT / "docs" / "card-json.md").read_text()
    assert set(re.findall(r'"([a-z_]{3,})":', text)) <= set(re.findall(r"\w+", manual))
