"""Seeded simulations: method 2's intervals hold the truth 95 times in 100."""

import numpy as np
import pytest

from benchmarks.question_studies import (
    GOOD_JUDGE,
    RARE_ERRORS,
    Judge,
    checked_scores,
    outcomes,
    question_study,
)
from panels.method.card import compute_card

TRIALS = 200


def assert_95_in_100(held):
    """A simulation is a sample too, so two of its standard errors are allowed."""
    assert np.mean(held) >= 0.95 - 2 * (0.95 * 0.05 / len(held)) ** 0.5


def assert_covers(scores, truth):
    values = np.array([score["value"] for score in scores])
    assert_95_in_100([score["low"] <= truth <= score["high"] for score in scores])
    assert abs(values.mean() - truth) < 3 * values.std() / len(values) ** 0.5


def trials(rates, repeats):
    """Each trial is a wave. `rates` are by trial, product and question."""
    shape = (*rates.shape, repeats)
    passed = np.random.default_rng(7).random(shape) < rates[..., np.newaxis]
    wave, product, question, _ = np.indices(shape).reshape(4, -1)
    study = question_study(
        repeats,
        wave=wave + 1,
        entity="E",
        product=product.astype(str),
        language="en",
        question=question.astype(str),
        outcome=outcomes(passed),
    )
    return [wave["E"] for wave in compute_card(study)["waves"].values()]


@pytest.mark.parametrize(("questions", "repeats"), [(60, 1), (25, 4)])
def test_these_questions(questions, repeats):
    rates = np.random.default_rng(1).beta(1.2, 0.4, questions)
    found = trials(np.tile(rates, (TRIALS, 1, 1)), repeats)
    assert_covers([products["0"]["score"] for products in found], rates.mean())


def test_other_questions_like_these():
    found = trials(np.random.default_rng(1).beta(1.2, 0.4, (TRIALS, 1, 25)), 4)
    across = [products["0"]["across_questions"] for products in found]
    assert_95_in_100([one["low"] <= 0.75 <= one["high"] for one in across])


def test_a_league_ties_equal_products_and_parts_a_far_worse_one():
    rates = np.random.default_rng(1).beta(2, 1, 30)
    found = trials(np.tile([rates, rates, rates, rates / 5], (TRIALS, 1, 1)), 4)
    right = {name: {"best": 1, "worst": 3} for name in "012"} | {"3": {"best": 4, "worst": 4}}
    ranks = [{name: one["rank"] for name, one in products.items()} for products in found]
    assert_95_in_100([one == right for one in ranks])
    assert_95_in_100([not products["0"]["change"]["established"] for products in found[1:]])


@pytest.mark.parametrize(
    ("judge", "checks"),
    [(GOOD_JUDGE, 100), (RARE_ERRORS, 40), (Judge(0.7, missed=1, false_alarms=0), 100)],
    ids=["a good model", "rare errors", "a model that passes everything"],
)
def test_labels_with_checks(judge, checks):
    random = np.random.default_rng(1)
    passed = random.random((TRIALS, 400)) < judge.rate
    assert_covers(checked_scores(passed, judge.labels(passed, random), checks), judge.rate)
