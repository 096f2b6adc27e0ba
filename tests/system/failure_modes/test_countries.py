"""CH07-F01 to F09: countries and their sentinels."""

import pytest

from geo1000.results.recompute import recompute
from sentinels.alarms.escalating import CHECKLIST
from tests.factories import make_frozen
from tests.panels.method.figures.made_up import rows, scoring, study
from tests.reading import broken_rule, words_of
from tests.sentinels.alarming import seen, walk

FRAME = {("DE", "de"): 90_000, ("AT", "de"): 9_000, ("LI", "de"): 1_000}
GERMANY = scoring(90, 100)


def test_f01_a_country_score_from_one_person(card_of):
    card = card_of(study(GERMANY + rows(1, country="LI", panel="SENTINEL"), FRAME))
    row = card.countries["rows"]["LI"]
    assert (row["ladder"], row["score"], row["unknown_range"]) == ("CS-1", None, None)
    assert "INSUFFICIENT_FOR_COUNTRY_ESTIMATE" in row["statuses"]
    assert "Single observation" in card.lines_about("Liechtenstein")
    assert "%" not in card.lines_about("Liechtenstein")


def test_f02_token_coverage_called_proportional(card_of):
    frame = {(code, "de"): 1_000 for code in ("AT", "BE", "CH", "LI", "LU")} | {
        ("DE", "de"): 95_000
    }
    one_each = [row for code, _ in frame for row in rows(1, country=code, panel="SENTINEL")]
    card = card_of(study(one_each, frame))
    assert card.json["population_score"] is None
    assert "Too few people for an overall score." in card.text
    assert "Observed in 6 of 6 eligible countries, but none has enough evidence" in card.text


def test_f03_countries_confused_with_population(card_of):
    largest = card_of(study(GERMANY, FRAME))
    assert "Eligible countries observed 33.3% 1 of 3" in largest.text
    assert "People living in those countries 90.0%" in largest.text

    smallest = card_of(study(rows(1, country="AT") + rows(1, country="LI"), FRAME))
    assert "Eligible countries observed 66.7% 2 of 3" in smallest.text
    assert "People living in those countries 10.0%" in smallest.text


def test_f04_observed_countries_counted_as_estimated(card_of):
    card = card_of(study(GERMANY + rows(2, country="AT") + rows(1, country="LI"), FRAME))
    assert "Observed in 3 of 3 eligible countries, with enough evidence for an estimate in 1." in (
        card.text
    )
    assert [code for code, row in card.countries["rows"].items() if row["score"]] == ["DE"]


def test_f05_a_sentinel_counted_twice_in_the_main_score(card_of):
    again = [row | {"id": f"again-{row['id']}", "panel": "SENTINEL"} for row in GERMANY[90:]]
    card = card_of(study(GERMANY + again + rows(50, "ISSUE", panel="SENTINEL")))
    assert card.json["counts"]["by_panel"]["SENTINEL"] == 60
    assert card.json["population_score"]["value"] == pytest.approx(0.9)
    assert card.json["population_basis"]["scored_people"] == 100


def test_f06_one_alarm_turned_into_a_claim_of_prevalence(frozen, reviewer, send):
    seen(frozen, country="TR")
    walk(frozen, reviewer)

    def decide(finding, **claims):
        body = {"finding": finding, "critical_effect": True, "evidence": "One answer."} | claims
        return send(reviewer, "POST escalations/1/decision/", **body)

    assert broken_rule(decide("PATTERN")) == "CH07-N09"
    assert broken_rule(decide("SINGLE_EVENT", country_rates=["TR"])) == "CH07-N02"
    assert decide("SINGLE_EVENT").status_code == 200
    assert recompute(frozen).card["countries"]["rows"]["TR"]["score"] is None


def test_f07_a_critical_event_played_down(frozen, reviewer, send, client):
    seen(frozen)
    shrug = {"alarms": [1], "ending": "EXPLAINED", "evidence": "It was only one user."}
    assert broken_rule(send(reviewer, "POST alarms/end/", **shrug)) == "CH07-N10"

    def figures():
        recompute(frozen)
        client.force_login(reviewer)
        return words_of(client.get(f"/audits/{frozen.slug}/figures/").text)

    assert "Breached CH07-N10" in figures()
    send(reviewer, "POST escalations/", alarms=[1], checked=list(CHECKLIST), evidence="Read.")
    assert "Breached CH07-N10" not in figures()


def test_f08_a_low_scoring_country_dropped_from_the_cycle(frozen, lead, send):
    seen(frozen, country="TR")
    revision = send(lead, "GET countries/TR/").json()["revision"]
    dropping = send(lead, "PATCH countries/TR/", status="CE-1", frequency="SF-0", revision=revision)
    lowering = send(lead, "POST versions/frequency/", country="TR", frequency="SF-1", reason="Low.")
    assert (broken_rule(dropping), broken_rule(lowering)) == ("CH07-N08", "CH07-N08")
    assert send(lead, "GET countries/TR/").json()["status"] == "CE-4"


def test_f09_only_commercial_markets_observed(draft, lead, api):
    malta = f"/api/v1/audits/{draft.slug}/countries/MT/"
    revision = api(lead).get(malta).json()["revision"]
    leaving_out = api(lead).patch(malta, {"frequency": "SF-0", "revision": revision})
    assert (leaving_out.status_code, "CH07-N06" in leaving_out.text) == (400, True)

    audit = make_frozen(lead, name="Second audit")
    slots = api(lead).get(f"/api/v1/audits/{audit.slug}/slots/?country=MT").json()["results"]
    assert {slot["panel"] for slot in slots} == {"SENTINEL"}
    assert "MT" in recompute(audit).card["countries"]["not_observed"]
