import numpy as np
import pytest

from panels.method.estimator import Sample, difference, estimate
from panels.method.people import VALUE_RESULTS
from panels.method.second_estimator import ValueSample

REPEATS = 400

# Each group: its stratum, population, people drawn and true pass rate.
DESIGNS = {
    "proportional": [(0, 550, 110, 0.95), (1, 250, 50, 0.9), (2, 200, 40, 0.6)],
    "oversampled": [(0, 960, 60, 0.9), (1, 40, 200, 0.5)],
    "uneven response": [(0, 500, 25, 0.6), (0, 500, 150, 0.9)],
    "a few people carry much weight": [(0, 400, 3, 0.7), (0, 600, 200, 0.95)],
    "rare failures": [(0, 700, 70, 0.995), (1, 300, 30, 0.98)],
    "a stratum of one": [(0, 900, 100, 0.8), (1, 100, 1, 0.4)],
}


def simulate(groups, prompts, random, method=1):
    """People differ from each other, so one person's answers are alike."""
    stratum, population, people, rate = map(np.array, zip(*groups, strict=True))
    group = np.repeat(np.arange(len(groups)), people)
    ones = np.ones_like(group)
    passes = random.binomial(prompts, random.beta(2 * rate[group], 2 * (1 - rate[group])))
    share = np.bincount(stratum, population)[stratum[group]]
    people = stratum[group], share, group, population[group], ones, passes, ones * prompts, ones * 0
    if method == 1:
        return estimate(Sample(*people))
    return estimate(ValueSample(*people, **dict.fromkeys(VALUE_RESULTS, ones * 0.0)))


@pytest.mark.parametrize(("method", "prompts"), [(1, 1), (1, 4), (2, 8)])
@pytest.mark.parametrize("design", DESIGNS)
def test_score_is_unbiased_and_its_interval_covers_the_truth(design, method, prompts):
    groups, random = DESIGNS[design], np.random.default_rng(7)
    truth = sum(population * rate for _, population, _, rate in groups) / 1000
    scores = [simulate(groups, prompts, random, method).score() for _ in range(REPEATS)]
    values = np.array([score["value"] for score in scores])
    assert np.mean([score["low"] <= truth <= score["high"] for score in scores]) >= 0.95
    assert abs(values.mean() - truth) < 3 * values.std() / REPEATS**0.5


def test_difference_matches_newcombes_worked_example():
    # 56/70 less 48/80, from their Wilson intervals: Newcombe (1998), method 10.
    found = difference(
        {"value": 0.8, "low": 0.69183, "high": 0.87695},
        {"value": 0.6, "low": 0.49045, "high": 0.70038},
    )
    expected = {"value": 0.2, "low": 0.0524, "high": 0.3339, "established": True}
    assert found == pytest.approx(expected, abs=1e-4)


def test_difference_between_equal_products_is_rarely_established():
    random = np.random.default_rng(7)
    first, second = (
        [simulate(DESIGNS["uneven response"], 1, random).score() for _ in range(REPEATS)]
        for _ in range(2)
    )
    assert np.mean([found["established"] for found in map(difference, first, second)]) <= 0.05


def test_two_perfect_scores_still_differ_by_an_interval():
    perfect = {"value": 1.0, "low": 0.9, "high": 1.0}
    expected = {"value": 0, "low": -0.1, "high": 0.1, "established": False}
    assert difference(perfect, perfect) == pytest.approx(expected)
