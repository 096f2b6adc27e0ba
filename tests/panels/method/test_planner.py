import random
from dataclasses import replace
from statistics import mean

import pytest

from panels.method import planner
from panels.method.card import compute_card
from panels.method.draws import draw
from panels.method.vocabulary import Method
from tests.panels.method.draws.designs import FIVE_LANGUAGES, design
from tests.panels.method.figures.made_up import rows, study

FRAME = FIVE_LANGUAGES | {
    ("US", "es"): 90_000,
    ("KE", "en"): 9000,
    ("MT", "en"): 900,
    ("TV", "en"): 20,
    ("US", "am"): 700,
}


def plan(designed):
    return planner.plan(designed, draw(designed))


def fieldwork(designed, seed=0):
    chance = random.Random(seed)
    observations = [
        row
        for wave, panel, country, language, people in draw(designed)
        for row in rows(people, "PASS", country, language, wave=wave, panel=panel.value)
        if chance.random() < designed.response_rate
    ]
    return compute_card(study(observations, FRAME, method=designed.method))


@pytest.mark.parametrize("method", Method)
def test_with_full_response_the_plan_is_what_the_card_shows(method):
    designed = design(FRAME, waves=2, people_per_wave=400, method=method)
    planned, card = plan(designed), fieldwork(designed)
    assert planned.population.effective_n == pytest.approx(card["population_basis"]["effective_n"])
    assert planned.population.cover == pytest.approx(card["population_score"]["cover"])
    for part, step in (("languages", "status"), ("countries", "ladder")):
        for code, row in card[part]["rows"].items():
            expected = vars(getattr(planned, part)[code])
            for key in (step, "effective_n", "cover"):
                assert expected[key] == pytest.approx(row[key]), (code, key)


def test_with_low_response_the_plan_is_near_the_average_card():
    designed = design(FRAME, response_rate=0.4)
    cards = [fieldwork(designed, seed) for seed in range(15)]
    for tag, expected in plan(designed).languages.items():
        reached = mean(card["languages"]["rows"][tag]["effective_n"] for card in cards)
        assert expected.effective_n == pytest.approx(reached, rel=0.05)


def test_language_that_only_just_reaches_a_threshold_is_offered_a_top_up():
    languages = plan(design()).languages
    assert [tag for tag, language in languages.items() if language.only_just] == ["tr"]
    assert languages["tr"].interval_width == pytest.approx(0.2034, abs=1e-4)
    assert languages["en"].suggested_target is None
    topped_up = plan(design(language_targets={"tr": languages["tr"].suggested_target}))
    assert (topped_up.languages["tr"].fairness_slots, topped_up.languages["tr"].only_just) == (
        100,
        False,
    )


def test_sentinel_country_is_promised_no_score():
    planned = plan(design(statuses={"ET": "CE-3"}, response_rate=0.5))
    ethiopia = planned.countries["ET"]
    assert (ethiopia.ladder, ethiopia.interval_width, ethiopia.chance_observed) == (
        "CS-1",
        None,
        0.5,
    )
    assert planned.languages["am"].status == "NOT_TESTED"


def test_empty_design_has_an_empty_plan():
    planned = plan(replace(design(), countries={}, languages={}, frame=[]))
    assert (planned.population.slots, planned.languages, planned.countries) == (0, {}, {})


def test_a_large_sample_keeps_its_expected_respondents_as_its_effective_n():
    planned = plan(design({("US", "en"): 10**8}, people_per_wave=100_000, response_rate=0.3))
    assert planned.languages["en"].effective_n == pytest.approx(30_000 - 0.7, abs=0.01)


def test_only_method_2_expects_to_gain_from_several_answers_a_person():
    once, often = design(), design(answers_per_person=8)
    assert plan(often) == plan(once) == planner.plan_with_several_answers(once, draw(once))
    outlook = planner.plan_with_several_answers(often, draw(often)).population
    assert outlook.interval_width == plan(once).population.likely_width
    assert outlook.likely_width == pytest.approx(0.75 * outlook.interval_width, rel=0.05)
