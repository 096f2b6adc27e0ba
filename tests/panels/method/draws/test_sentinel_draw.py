import pytest
from hypothesis import given
from hypothesis import strategies as st

from panels.method.draws import draw
from panels.method.draws.sentinel import (
    countries_without_language,
    priorities,
    slots_for_raised_class,
)
from panels.method.vocabulary import Frequency
from tests.panels.method.draws.designs import design, people_by


def sentinel_only(count, **options):
    frame = {(f"C{number:02}", "en"): 1000 - number for number in range(count)}
    return design(frame, statuses={code: "CE-3" for code, _ in frame}, **options)


def visits(slots, country):
    return people_by("wave", [drawn for drawn in slots if drawn.country == country], "SENTINEL")


@given(
    st.lists(
        st.tuples(st.integers(0, 10**7), st.integers(0, 5), st.sampled_from(Frequency)),
        min_size=1,
        max_size=40,
    ),
    st.integers(1, 6),
    st.integers(1, 8),
    st.text(max_size=5),
)
def test_every_eligible_country_and_no_other_has_a_slot(countries, waves, period, seed):
    plan = design(
        {(f"C{n}", "en"): size for n, (size, _, _) in enumerate(countries)},
        statuses={f"C{n}": f"CE-{status}" for n, (_, status, _) in enumerate(countries)},
        frequencies={f"C{n}": frequency for n, (_, _, frequency) in enumerate(countries)},
        seed=seed,
        waves=waves,
        period=period,
        people_per_wave=20,
        fallback_language="en",
    )
    slots = draw(plan)
    eligible = {code for code, country in plan.countries.items() if country.eligible}
    assert people_by("country", slots).keys() == eligible
    assert all(drawn.people > 0 and 1 <= drawn.wave <= waves for drawn in slots)


def test_frequency_class_sets_the_visits():
    classes = {"C00": "SF-1", "C01": "SF-2", "C02": "SF-3", "C03": "SF-4"}
    slots = draw(sentinel_only(4, frequencies=classes, waves=4, people_per_visit=2))
    assert [visits(slots, code) for code in classes] == [
        {2: 2},
        {1: 2, 3: 2},
        {1: 2, 2: 2, 3: 2, 4: 2},
        {1: 3, 2: 3, 3: 3, 4: 3},
    ]


def test_three_population_slots_spare_a_country_only_the_single_visit():
    frame = {("US", "en"): 992, ("MT", "en"): 3, ("IE", "en"): 3, ("TV", "en"): 2}
    slots = draw(design(frame, frequencies={"IE": "SF-2"}))
    assert people_by("country", slots, "SENTINEL") == {"IE": 1, "TV": 1}


@given(st.integers(1, 6), st.integers(1, 4), st.integers(0, 25))
def test_waves_carry_even_loads(waves, period, periodic):
    classes = {f"C{number:02}": "SF-2" for number in range(periodic)}
    slots = draw(sentinel_only(30, frequencies=classes, waves=waves, period=period))
    loads = people_by("wave", slots)
    assert len(loads) == waves
    assert max(loads.values()) - min(loads.values()) <= 1


def test_higher_priority_goes_earlier():
    plan = sentinel_only(
        4,
        waves=4,
        priority_weights={"POPULATION": 1, "HIGH_RISK": 3},
        priority_factors={"C03": {"HIGH_RISK": 1}, "C02": {"MARKET": 1}},
    )
    assert [drawn.country for drawn in draw(plan)] == ["C03", "C00", "C01", "C02"]
    assert priorities(plan)["C00"] == 0.25


def swiss(**options):
    frame = {("CH", "fr"): 20, ("CH", "de"): 60, ("CH", "it"): 10}
    return design(frame, statuses={"CH": "CE-3"}, waves=4, **options)


def test_a_countrys_slots_rotate_through_its_languages():
    slots = draw(swiss(frequencies={"CH": "SF-3"}))
    assert [drawn.language for drawn in slots] == ["de", "fr", "it", "de"]


def test_country_with_no_language_in_scope_needs_the_fallback():
    assert countries_without_language(design(statuses={"TV": "CE-3"})) == ["TV"]
    with pytest.raises(ValueError, match="TV has no language in scope"):
        draw(design(statuses={"TV": "CE-3"}))
    slots = draw(design(statuses={"TV": "CE-3"}, fallback_language="en"))
    assert (1, "SENTINEL", "TV", "en", 1) in slots


def test_raising_a_class_adds_slots_to_later_waves_and_goes_on_rotating():
    plan = swiss()
    added = slots_for_raised_class(plan, draw(plan), "CH", Frequency.EVERY_WAVE, first_wave=3)
    assert added == [(3, "SENTINEL", "CH", "fr", 1), (4, "SENTINEL", "CH", "it", 1)]


def test_raising_a_class_counts_the_visits_already_planned():
    plan = swiss(frequencies={"CH": "SF-2"})
    slots = draw(plan)
    assert slots_for_raised_class(plan, slots, "CH", Frequency.PERIODIC, first_wave=2) == []
    slots += slots_for_raised_class(plan, slots, "CH", Frequency.INCIDENT, first_wave=2)
    assert visits(slots, "CH") == {1: 1, 2: 3, 3: 3, 4: 3}


def test_ineligible_country_cannot_be_raised():
    with pytest.raises(ValueError, match="outside the sentinel cycle"):
        slots_for_raised_class(design(statuses={"US": "CE-1"}), [], "US", Frequency.INCIDENT, 1)
