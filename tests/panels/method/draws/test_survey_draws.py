from collections import Counter
from dataclasses import replace

import pytest

from panels.method.draws import draw
from tests.panels.method.draws.designs import FIVE_LANGUAGES, design, people_by
from tests.panels.method.figures.made_up import language

SPREAD = {("US", "en"): 9013, ("GB", "en"): 2500, ("MT", "en"): 47, ("TV", "en"): 11}


def test_five_languages_get_the_standards_allocation():
    slots = draw(design())
    population = {"en": 550, "es": 250, "tr": 100, "sw": 60, "am": 40}
    assert people_by("language", slots, "POPULATION") == population
    assert people_by("language", slots, "FAIRNESS") == {"sw": 140, "am": 160}
    assert not people_by("country", slots, "SENTINEL")


def test_largest_remainders_get_the_spare_slots_and_every_language_at_least_two():
    frame = {("US", "en"): 5650, ("US", "es"): 4349, ("US", "nv"): 1}
    slots = draw(design(frame, people_per_wave=10))
    assert people_by("language", slots, "POPULATION") == {"en": 6, "es": 4, "nv": 2}


def test_over_many_seeds_each_cell_gets_its_share():
    plan, seeds, total = design(SPREAD, people_per_wave=150), 1000, Counter()
    expected = {code: 150 * size / sum(SPREAD.values()) for (code, _), size in SPREAD.items()}
    for seed in range(seeds):
        drawn = people_by("country", draw(replace(plan, seed=str(seed))), "POPULATION")
        assert all(abs(drawn[code] - share) < 1 for code, share in expected.items())
        total += drawn
    assert {code: total[code] / seeds for code in total} == pytest.approx(expected, abs=0.05)


def test_a_seed_always_gives_the_same_slots():
    plan = design(SPREAD, seed="2026", people_per_wave=150, waves=3)
    reordered = replace(
        plan, frame=plan.frame[::-1], countries=dict(reversed(plan.countries.items()))
    )
    assert draw(reordered) == draw(plan) != draw(replace(plan, seed="2027"))
    small = [(s.wave, s.panel, s.country) for s in draw(plan) if s.country in ("MT", "TV")]
    assert small == [(1, "SENTINEL", "MT"), (2, "SENTINEL", "TV"), (3, "POPULATION", "TV")]


def test_low_response_needs_more_slots_spread_over_the_waves():
    slots = draw(design(waves=3, response_rate=0.7))
    # Swahili expects 126 respondents. Amharic expects 84, and needs 286 slots for 200.
    assert people_by("language", slots, "FAIRNESS") == {"am": 286 - 120}
    assert people_by("wave", slots, "FAIRNESS") == {1: 56, 2: 55, 3: 55}


def test_a_languages_own_target_replaces_the_rule():
    slots = draw(design(language_targets={"tr": 150, "sw": 0, "en": 10}))
    assert people_by("language", slots, "FAIRNESS") == {"tr": 50, "am": 160}


def test_experimental_language_is_sampled_in_the_fairness_panel_alone():
    slots = draw(design(FIVE_LANGUAGES | {("TR", "ku"): 9000}, languages={"ku": language("LS-2")}))
    assert people_by("panel", [s for s in slots if s.language == "ku"]) == {"FAIRNESS": 200}


def test_only_ce4_and_ce5_countries_get_survey_slots():
    slots = draw(design(SPREAD, statuses={"US": "CE-3", "MT": "CE-1", "TV": "CE-0", "GB": "CE-5"}))
    assert people_by("country", slots) == {"GB": 1000, "US": 1}


@pytest.mark.parametrize(
    "option",
    [
        {"waves": 0},
        {"response_rate": 0},
        {"response_rate": 70},
        {"people_per_wave": 0},
        {"people_per_incident_visit": 1},
        {"fallback_language": "fr"},
        {"language_targets": {"fr": 200}},
        {"priority_weights": {"MARKET": -1}},
        {"priority_factors": {"US": {"MARKET": 5}}},
    ],
)
def test_impossible_design_is_refused_by_name(option):
    with pytest.raises(ValueError, match=next(iter(option))):
        design(**option)


@pytest.mark.parametrize("people", [2, 150, 11_571, 30_000])
def test_the_draw_takes_equal_steps_along_the_population(people):
    plan = design(SPREAD, people_per_wave=people)
    everyone = [code for (code, _), size in sorted(SPREAD.items()) for _ in range(size)]
    start = plan.lot("POPULATION", "en", 1) % len(everyone)
    reached = Counter(everyone[(start + n * len(everyone)) // people] for n in range(people))
    assert people_by("country", draw(plan), "POPULATION") == reached
