import json
from contextlib import suppress
from copy import deepcopy
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from geo1000.cards.standalone import standalone_page
from panels.method.card import compute_card
from panels.tables.faults import BadInput
from tests.panels.method.figures.made_up import rows, study

DAY = "2027-01-05"
STEPS = ["VALIDITY", "RECODING", "REPLICATION", "TARGETED", "DECISION"]
RECORD = {
    "alarms": [
        {
            "type": "SA-5",
            "country": "DE",
            "language": "de",
            "raised_on": DAY,
            "by_rule": {"1": 2},
            "by_reviewer": {},
            "escalation": 1,
            "ending": "DECIDED",
            "ended_on": DAY,
        }
    ],
    "escalations": [
        {
            "number": 1,
            "steps": [{"step": step, "on": DAY} for step in STEPS],
            "source": "PRODUCT",
            "replication": {"slots": 3, "people": 3, "recurred": 1},
            "targeted": {"slots": 0, "people": 0, "recurred": 0},
            "decision": {
                "finding": "PATTERN",
                "people": 2,
                "country_rates": ["DE"],
                "critical_effect": True,
            },
        }
    ],
}
TWO = rows(2, "CRITICAL")


def card_with(record, observations=TWO):
    return json.loads(json.dumps(compute_card(replace(study(observations), record=record))))


def changed(path, value):
    record = part = deepcopy(RECORD)
    for key in path[:-1]:
        part = part[key]
    part[path[-1]] = value
    return record


def paths(value, above=()):
    if isinstance(value, dict | list):
        for key, inner in value.items() if isinstance(value, dict) else enumerate(value):
            yield (*above, key)
            yield from paths(inner, (*above, key))


def test_a_decided_alarm_is_no_longer_open_and_gives_no_unearned_rate():
    card = card_with(RECORD)
    page = standalone_page(card)
    assert card["open_alarms"]["SA-5"] == 0
    assert "1 escalation confirmed a Critical event." in page
    assert "No score, and so no rate, has been earned for: Germany." in page
    assert "The country rate" not in page


def test_a_rate_is_the_score_that_the_country_earned():
    page = standalone_page(card_with(RECORD, TWO + rows(38)))
    assert "The country rate for Germany is its score: <b>95" in page
    assert "That score is exploratory." in page


@pytest.mark.parametrize(
    ("observations", "left"),
    [(rows(3, "CRITICAL"), 1), (TWO + rows(1, "CRITICAL", wave=2), 1), (rows(1, "CRITICAL"), 1)],
    ids=["one more", "a later wave", "fewer than it claims"],
)
def test_a_record_hides_no_observation_that_it_does_not_account_for(observations, left):
    assert [alarm["observations"] for alarm in card_with(RECORD, observations)["alarms"]] == [left]


@pytest.mark.parametrize(
    ("path", "value", "cause"),
    [
        (["alarms"], "none", "Expected `array`"),
        (["alarms", 0, "type"], "SA-9", r"alarms\[0\].type"),
        (["alarms", 0, "country"], "FR", "eligible"),
        (["alarms", 0, "by_rule"], {"1": -1}, "by_rule"),
        (["alarms", 0, "escalation"], None, "CH07-N10"),
        (["alarms", 0, "ending"], "EXPLAINED", "CH07-N10"),
        (["alarms", 0, "ending"], "LAPSED", "has observations"),
        (["escalations"], [], "name each other"),
        (["escalations", 0, "steps"], [{"step": "DECISION", "on": DAY}], "CH07-N09"),
        (["escalations", 0, "decision", "people"], 1, "CH07-N09"),
    ],
)
def test_a_damaged_record_is_refused_with_its_cause(path, value, cause):
    with pytest.raises(BadInput, match=f"record.json.*{cause}"):
        card_with(changed(path, value))


@settings(max_examples=60)
@given(
    st.sampled_from(list(paths(RECORD))),
    st.sampled_from([None, True, -1, 0, 10**30, 0.5, "", "\x1b", "0001-01-01", [], [[]], {}]),
)
def test_no_value_in_a_record_makes_a_traceback_or_hides_a_critical(path, value):
    with suppress(BadInput):
        assert "Critical incident candidate" in standalone_page(card_with(changed(path, value)))
