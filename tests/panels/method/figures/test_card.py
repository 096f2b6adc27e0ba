import json
import re
from dataclasses import replace
from datetime import date

import pytest

from panels.method.card import compute_card
from tests.panels.method.figures.made_up import rows, scoring, study
from tests.paths import ROOT

TWO = {("DE", "de"): 700, ("DE", "tr"): 300}


def test_home_is_the_first_row_by_wave_and_then_by_id_as_text():
    person = {"participant": "multilingual"}
    observations = rows(1, id="1", wave=2, **person) + rows(1, id="9", **person)
    observations += rows(1, "ACCESS_FAILURE", language="tr", id="10", **person)
    observations += rows(1, language="tr", id="11", **person)
    observations += rows(1, id="0", invalid="DUPLICATE", **person)
    languages = compute_card(study(observations, TWO))["languages"]["rows"]
    assert (languages["de"]["effective_n"], languages["tr"]["effective_n"]) == (0, 1)
    assert languages["de"]["answer_coverage"]["denominator"] == 2


def test_person_with_many_answers_counts_once():
    card = compute_card(study(rows(39) + rows(500, "ISSUE", participant="keen")))
    assert card["population_score"]["value"] == pytest.approx(39 / 40)


def test_population_score_that_misses_a_language_is_partial():
    card = compute_card(study(rows(50), TWO))
    assert card["population_score"]["cover"] == 0.7
    assert card["population_basis"]["partial"]
    assert card["population_basis"]["exploratory"]


def test_rows_that_carry_no_weight_are_named_by_cell():
    frame = {("DE", "de"): 900, ("DE", "tr"): 0, ("LI", "de"): 100}
    observations = rows(40) + rows(2, "ISSUE", language="tr") + rows(3, "ISSUE", country="LI")
    card = compute_card(study(observations, frame, statuses={"LI": "CE-3"}))
    assert card["population_score"]["value"] == pytest.approx(1)
    assert card["population_score"]["speaks_for"] == 0.9
    assert card["counts"]["outside_frame"]["cells"] == [
        {"country": "DE", "language": "tr", "observations": 2}
    ]
    assert card["counts"]["sentinel_only_countries"]["observations"] == 3


def test_removed_and_unjudged_rows_are_counted():
    counts = compute_card(study(rows(2, "CRITICAL", invalid="WRONG_PROMPT") + rows(3, None)))[
        "counts"
    ]
    assert counts["invalid"]["by_reason"]["WRONG_PROMPT"] == 2
    assert counts["invalid"]["by_outcome"]["CRITICAL"] == 2
    assert (counts["unjudged"], counts["by_outcome"]["UNKNOWN"]) == (3, 3)


def test_latest_wave_stands_alone_under_the_same_thresholds():
    first = scoring(100, 100)
    again = [row | {"id": f"{row['id']}b", "wave": 2, "outcome": "ISSUE"} for row in first]
    card = compute_card(study(first + again))
    assert card["population_score"]["value"] == pytest.approx(0.5)
    assert card["latest_wave"]["population_score"]["value"] == 0
    assert compute_card(study(first + again[:29]))["latest_wave"]["population_score"] is None
    assert compute_card(study(first))["latest_wave"] is None


def test_response_rate_is_people_over_planned_slots():
    observations = rows(6) + rows(3, participant="keen", wave=2) + rows(4, panel="SENTINEL")
    card = compute_card(study(observations, TWO, planned={("DE", "de"): 10, ("DE", "tr"): 4}))
    assert card["languages"]["rows"]["de"]["response_rate"]["value"] == 0.7
    assert card["countries"]["rows"]["DE"]["response_rate"]["value"] == 0.5
    assert card["counts"]["response_rate"]["value"] == 0.5
    assert card["latest_wave"]["languages"]["rows"]["de"]["response_rate"] is None


def test_response_rate_is_undefined_where_respondents_have_no_plan():
    card = compute_card(study(rows(5) + rows(5, language="tr"), TWO, planned={("DE", "de"): 10}))
    assert card["languages"]["rows"]["de"]["response_rate"]["value"] == 0.5
    assert card["countries"]["rows"]["DE"]["response_rate"] is None
    assert card["counts"]["response_rate"] is None


def test_dates_and_the_record_pass_through():
    dates = (date(2026, 3, 1), date(2026, 4, 2))
    card = compute_card(replace(study([]), measured=dates, record={"closed_early": [2]}))
    assert card["measured"] == {"first": "2026-03-01", "last": "2026-04-02"}
    assert card["record"] == {"closed_early": [2]}


def test_every_key_is_documented():
    observations = rows(100) + rows(100, "CRITICAL", language="tr", wave=2)
    keys = set(re.findall(r'"([a-z_]{3,})":', json.dumps(compute_card(study(observations, TWO)))))
    manual = (ROOT / "docs" / "card-json.md").read_text()
    assert keys - set(re.findall(r"\w+", manual)) == set()
