"""A population audit's trend, and the marks and small lines of any trend."""

from django.template.loader import render_to_string

from geo1000.cards.plots import Point, Trend
from geo1000.cards.waves import population_trend, wave_finding
from panels.method.card import card_and_waves
from tests.geo1000.cards.made_up import text_of
from tests.panels.method.figures.made_up import scoring, study


def trend_of(*waves):
    rows = [row for n, wave in enumerate(waves, 1) for row in scoring(*wave, wave=n)]
    return population_trend(*card_and_waves(study(rows)))


def test_a_change_is_claimed_only_between_estimates_whose_interval_shows_it():
    assert "fell by 30 points" in wave_finding(trend_of((180, 200), (120, 200)))
    assert "no change" in wave_finding(trend_of((180, 200), (176, 200)))
    exploratory = trend_of((180, 200), (4, 40))
    assert "No two waves" in wave_finding(exploratory)
    assert [(one["down"], bool(one["unsure"])) for one in exploratory.sparks] == [("", True)]


def test_a_fix_is_marked_before_its_wave_if_that_is_drawn():
    score = {"value": 0.8, "low": 0.7, "high": 0.9}
    fixes = {2: ["New <price> page"], 3: ["Not measured yet"]}
    trend = Trend({"Orion AI": [Point(1, score), Point(2, score)]}, fixes)
    page = render_to_string("cards/plots/trend.html", {"trend": trend, "id": "trend"})
    assert page.count('<line class="fix" x1="50.0%"') == 1
    assert "Fixed before wave 2: New <price> page" in text_of(page)
    assert "Not measured yet" not in page
