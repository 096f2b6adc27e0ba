import pytest

from panels.method.card import compute_card
from panels.method.questions.planner import Asked, plan_questions
from panels.method.study import Thresholds
from tests.panels.method.questions.made_up import answers, question_study


def test_the_widest_interval_is_that_of_a_card_at_one_half():
    rows = answers(25) + answers(25, "ISSUE")
    found = compute_card(question_study(rows, repeats=2))["waves"]["1"]["E"]["A"]
    plan = plan_questions({"en": Asked(25, 2)}, Thresholds())
    assert plan.product.size == pytest.approx(found["size"])
    assert plan.product.likely_width < plan.product.interval_width < plan.across_questions_width
    # Every question's two answers differ here, which is more spread than chance gives.
    assert found["score"]["high"] - found["score"]["low"] >= plan.product.interval_width
    once = compute_card(question_study(answers(25) + answers(25, "ISSUE", first=25)))
    score = once["waves"]["1"]["E"]["A"]["score"]
    assert score["high"] - score["low"] == pytest.approx(plan.product.interval_width)


def test_few_answers_or_checks_promise_no_score():
    plan = plan_questions({"en": Asked(9, 4), "de": Asked(9, 1), "tr": Asked(0, 4)}, Thresholds())
    assert [bool(one.interval_width) for one in plan.languages.values()] == [True, False, False]
    assert plan.across_questions_width is None
    sizes = [
        plan_questions({"en": Asked(25, 4, n)}, Thresholds()).product for n in (0, 20, 40, 500)
    ]
    assert [round(one.size) for one in sizes] == [0, 18, 37, 100]
    assert [bool(one.likely_width) for one in sizes] == [False, False, True, True]
