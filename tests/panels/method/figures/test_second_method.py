"""What method 2 changes in a population audit."""

from dataclasses import replace

import polars as pl
import pytest

from panels.method.card import card_and_waves, compute_card
from panels.method.study import DEFAULTS, OBSERVATIONS_2
from tests.panels.method.figures.made_up import rows, scoring, study


def second(observations):
    table = pl.DataFrame([DEFAULTS | row for row in observations], OBSERVATIONS_2)
    return replace(study([], method_version=2), observations=table)


def drawn(checked, unchecked, label="PASS", verdict="PASS", **columns):
    columns |= {"model_outcome": label, "check_chance": checked / (checked + unchecked)}
    return rows(checked, verdict, **columns) + rows(unchecked, None, checked=False, **columns)


def test_several_answers_a_person_narrow_the_interval_and_give_results_by_prompt():
    observations = [
        row
        for person in range(100)
        for prompt in range(4)
        for row in rows(
            1, "PASS" if prompt else "ISSUE", participant=str(person), question=f"q{prompt}"
        )
    ]
    old, new = compute_card(study(observations)), compute_card(second(observations))
    before, after = old["population_score"], new["population_score"]
    assert after["value"] == before["value"]
    assert after["high"] - after["low"] < (before["high"] - before["low"]) / 3
    scores = [one["score"]["value"] for one in new["prompts"].values()]
    assert scores == pytest.approx([0, 1, 1, 1])
    assert new.keys() - old.keys() == {"kind", "prompts", "checks", "criteria"}


@pytest.mark.parametrize(
    ("checks", "status", "withheld"),
    [(29, "INSUFFICIENT", "TOO_FEW_CHECKS"), (30, "EXPLORATORY", None), (50, "ESTIMATE", None)],
)
def test_a_score_needs_30_checks_and_an_estimate_50(checks, status, withheld):
    found = compute_card(second(drawn(checks, 400 - checks)))["languages"]["rows"]["de"]
    assert (found["status"], found["withheld"]) == (status, withheld)
    assert found["obstacles"] == (["TOO_FEW_CHECKS"] if checks < 50 else [])


def test_only_checked_rows_raise_alarms_and_each_stands_for_the_unchecked():
    asked_for = [row | {"outcome": "CRITICAL"} for row in drawn(1, 9, "CRITICAL")[1:]]
    card = compute_card(second(drawn(2, 6, "ISSUE", "CRITICAL") + asked_for + rows(12)))
    assert card["alarms"][0]["observations"] == card["counts"]["by_outcome"]["CRITICAL"] == 2
    rate = card["languages"]["rows"]["de"]["critical_rate"]
    assert rate == {"numerator": 8, "denominator": 20, "value": 0.4}


def test_a_wave_alone_has_its_own_guesses():
    later = drawn(40, 40, wave=2) + scoring(10, 20, wave=2)
    card, waves = card_and_waves(second(drawn(40, 40, verdict="ISSUE") + later))
    alone = compute_card(second(later))["population_score"]
    assert card["latest_wave"]["population_score"] == waves["2"]["population"]["score"] == alone
