from dataclasses import replace

import pytest

from geo1000.cards.standalone import standalone_page
from panels.method.card import compute_card
from panels.tables.faults import BadInput
from tests.panels.method.figures.made_up import language, scoring, study

GIVEN = study(scoring(90, 100), languages={"am": language(prompt="FAILED")})
TRACED = {"language": "de", "owner": "PROVIDER", "observations": 4}
CHANGE = {"language": "de", "gate": "prompt", "before": "FAILED", "after": "PASSED"}
ON = {"on": "2027-01-05"}


def test_the_card_says_what_was_traced_or_that_nothing_was():
    assert "No reviewer has traced" in standalone_page(compute_card(GIVEN))
    card = compute_card(replace(GIVEN, record={"traced": [TRACED]}))
    assert (card["tracing"]["de"]["product"], card["tracing"]["de"]["not_traced"]) == (4, 6)
    assert "No reviewer has traced" not in standalone_page(card)


@pytest.mark.parametrize(
    "record",
    [
        {"traced": "all"},
        {"traced": [None]},
        {"traced": [TRACED | {"observations": -1}]},
        {"traced": [TRACED | {"observations": 10**30}]},
        {"traced": [TRACED | {"observations": 11}]},
        {"traced": [TRACED] * 3},
        {"traced": [TRACED | {"owner": "ENTITY"}]},
        {"traced": [TRACED | {"owner": "STYLE"}]},
        {"traced": [TRACED | {"language": "am", "observations": 0}]},
        {"traced": [TRACED | {"language": "sw"}]},
        {"traced": [TRACED | {"participant": "p1"}]},
        {"gate_changes": [CHANGE]},
        {"gate_changes": [CHANGE | {"on": "2027-02-30"}]},
        {"gate_changes": [CHANGE | ON] * 2},
        {"gate_changes": [CHANGE | ON | {"language": "am"}]},
        {"local_differences": [{"country": "XX", "language": "de"} | ON]},
        {"local_differences": {}},
    ],
    ids=str,
)
def test_a_malformed_or_overclaiming_record_is_bad_input(record):
    with pytest.raises(BadInput, match=r"record\.json"):
        compute_card(replace(GIVEN, record=record))
