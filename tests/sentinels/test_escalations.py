import json

import pytest
from django.db import IntegrityError, transaction
from hypothesis import given
from hypothesis import strategies as st

from geo1000.cards.standalone import standalone_page
from geo1000.lifecycle.erasure.actions import erase
from geo1000.lifecycle.starting.actions import Purpose, copy_audit
from geo1000.results.studies import study_of
from panels.audits.models import Membership, Role
from panels.audits.waves import close_wave
from panels.core.errors import Refused
from panels.fieldwork.models import Participant
from panels.judging.settling import reopen_answers
from panels.method.figures import escalations
from panels.method.vocabulary import EscalationStep
from sentinels.alarms.escalating import decide, end_early, recode, replicate, target
from sentinels.alarms.monitoring import accept_proposal, proposals
from sentinels.cycle.design import countries_in_force
from sentinels.models import Note, Step
from tests.factories import make_frozen, make_member, make_user
from tests.languages.reviewing import add_fact
from tests.panels.fieldwork.helpers import observe
from tests.panels.judging.helpers import make_judge
from tests.paths import ROOT
from tests.sentinels.alarming import (
    answer_sample,
    card_of,
    close_every_wave,
    escalate,
    invalidate,
    seen,
    walk,
)


@pytest.fixture
def signed(reviewer):
    return {"evidence": "Compared with the register.", "actor": reviewer}


@pytest.fixture
def critical(frozen):
    return seen(frozen)


def test_the_manual_shows_the_transition_table():
    manual = ROOT / "docs" / "review.md"
    lines = ["stateDiagram-v2", *(f"  {step}: {step.label}" for step in EscalationStep)]
    for step, following in escalations.TRANSITIONS.items():
        lines += [f"  {step or '[*]'} --> {after}" for after in following or ["[*]"]]
    assert "\n".join(lines) in manual.read_text(encoding="utf-8")


@given(st.floats(0.01, 0.5), st.booleans())
def test_a_targeted_sample_is_the_least_that_meets_the_event(prevalence, critical):
    size = escalations.respondents_needed(prevalence, critical=critical)
    missed = 0.01 if critical else 0.05
    assert (1 - prevalence) ** size <= missed + 1e-9 < (1 - prevalence) ** (size - 1) + 2e-9


def test_a_targeted_sample_allows_for_response_and_reaches_each_language():
    assert escalations.respondents_needed(0.1, critical=True) == 44
    slots = escalations.targeted_slots(44, 0.5, {"de": 7500, "fr": 2499, "rm": 1})
    assert slots == {"de": 66, "fr": 22, "rm": 1}
    assert escalations.targeted_slots(459, 1, {"en": 50}) == {"en": 50}


def test_steps_go_in_order_once_and_with_evidence(frozen, critical, reviewer, signed):
    with pytest.raises(Refused, match=r"all six.*N09"):
        escalate(frozen, reviewer, checked=["country"])
    escalation = escalate(frozen, reviewer)
    with pytest.raises(Refused, match=r"Recoding the source.*N09"):
        decide(escalation, "SINGLE_EVENT", **signed)
    with pytest.raises(Refused, match=r"evidence.*N09"):
        recode(escalation, "PRODUCT", evidence="", actor=reviewer)
    recode(escalation, "PRODUCT", **signed)
    with pytest.raises(Refused, match=r"Independent replication.*N09"):
        recode(escalation, "PROMPT", **signed)
    with pytest.raises(Refused, match="in an escalation already"):
        escalate(frozen, reviewer, [1])
    with pytest.raises(IntegrityError), transaction.atomic():
        Step.objects.update(details={})


def test_replication_draws_new_people_and_must_finish_first(frozen, critical, reviewer, signed):
    seen(frozen, country="TR")
    escalation = escalate(frozen, reviewer)
    recode(escalation, "PRODUCT", **signed)
    replicate(escalation, 2, **signed)
    drawn = frozen.versions.last().slots
    assert sorted(drawn.values_list("panel", "country")) == [
        ("REPLICATION", country) for country in ("TR", "TR", "US", "US")
    ]
    first = observe(frozen, panel="REPLICATION")
    assert Participant.objects.filter(observations=first).get().observations.count() == 1
    with pytest.raises(Refused, match=r"answer: 3\. Answers without a verdict: 1"):
        target(escalation, 0.5, **signed)


@pytest.mark.parametrize(
    ("replicated", "claims"),
    [
        (
            "PASS",
            [
                ("PATTERN", {}, "N09"),
                ("SINGLE_EVENT", {"country_rates": ["US"]}, "N02"),
                ("NOT_CONFIRMED", {"critical_effect": True}, "N10"),
            ],
        ),
        (
            "CRITICAL",
            [
                ("PATTERN", {"country_rates": ["US"]}, "N03"),
                ("PATTERN", {"country_rates": ["TR"]}, "N02"),
                ("NOT_CONFIRMED", {}, "N10"),
            ],
        ),
    ],
)
def test_a_decision_claims_no_more_than_was_seen(
    frozen, critical, reviewer, signed, replicated, claims
):
    escalation = walk(frozen, reviewer, replicated)
    card_of(frozen)
    for finding, more, rule in claims:
        with pytest.raises(Refused, match=f"CH07-{rule}"):
            decide(escalation, finding, **more, **signed)


def test_a_country_that_earns_a_score_may_have_a_rate(lead):
    audit = make_frozen(lead, exploratory=5)
    reviewer = make_member(audit, Role.REVIEWER)
    seen(audit)
    escalation = walk(audit, reviewer, "CRITICAL", prevalence=0.5)
    card_of(audit)
    decide(escalation, "PATTERN", country_rates=["US"], evidence="Seen twice.", actor=reviewer)
    (recorded,) = card_of(audit)["escalations"]
    assert recorded["decision"]["country_rates"] == ["US"]
    assert recorded["targeted"] == {"slots": 7, "people": 7, "recurred": 0}


def test_a_decision_takes_in_its_own_samples_and_names_nobody(frozen, critical, reviewer, signed):
    decide(walk(frozen, reviewer, "CRITICAL"), "PATTERN", critical_effect=True, **signed)
    card = card_of(frozen)
    assert (card["alarms"], card["ended_alarms"][0]["observations"]) == ([], 2)
    public = json.dumps(study_of(frozen).record)
    private = [critical.code, critical.participant.pseudonym, reviewer.name, "register", "law"]
    assert [word for word in private if word in public] == []


def test_a_valid_critical_ends_early_only_if_the_audit_caused_it(
    frozen, critical, reviewer, signed
):
    escalation = escalate(frozen, reviewer)
    for ending in ("EXPLAINED", "AUDIT_FAULT"):
        with pytest.raises(Refused, match="CH07-N10"):
            end_early(escalation, ending, **signed)
    recode(escalation, "REFERENCE", **signed)
    end_early(escalation, "AUDIT_FAULT", **signed)
    assert card_of(frozen)["ended_alarms"][0]["ending"] == "AUDIT_FAULT"
    with pytest.raises(Refused, match="has ended"):
        replicate(escalation, **signed)


def test_an_escalation_without_a_valid_observation_ends_at_once(frozen, critical, reviewer):
    invalidate(critical, reviewer)
    assert escalate(frozen, reviewer, checked=[]).last_step == "EARLY_END"
    assert card_of(frozen)["ended_alarms"][0]["ending"] == "LAPSED"


def test_a_confirmed_critical_proposes_incident_monitoring(
    frozen, critical, reviewer, lead, signed
):
    decide(walk(frozen, reviewer), "SINGLE_EVENT", **signed)
    accept_proposal(frozen, "US", actor=lead)
    assert countries_in_force(frozen)["US"].frequency == "SF-4"
    assert frozen.slots.filter(panel="SENTINEL", country="US", wave__number=2).count() == 3
    with pytest.raises(Refused, match="has begun"):
        accept_proposal(frozen, "US", actor=lead)


def test_an_unconfirmed_critical_proposes_nothing(frozen, critical, reviewer, signed):
    decide(walk(frozen, reviewer), "NOT_CONFIRMED", **signed)
    assert proposals(frozen) == {}


def test_with_no_wave_left_it_is_decided_and_carried_into_the_next_cycle(
    frozen, critical, reviewer, lead, signed
):
    close_every_wave(frozen)
    decide(walk(frozen, reviewer), "SINGLE_EVENT", critical_effect=True, **signed)
    assert card_of(frozen)["escalations"][0]["replication"]["slots"] == 0
    copies = [
        copy_audit(frozen, purpose, name=purpose, product="Orion AI", actor=lead)
        for purpose in (Purpose.CYCLE, Purpose.PRODUCT)
    ]
    assert [copy.country_set.get(code="US").frequency for copy in copies] == ["SF-4", "SF-1"]


def test_a_copy_tells_a_lead_of_no_proposal_that_they_may_not_see(
    frozen, critical, reviewer, lead, signed
):
    close_every_wave(frozen)
    decide(walk(frozen, reviewer), "SINGLE_EVENT", **signed)
    other_lead = make_user("other-lead", may_create_audits=True)
    Membership.objects.create(audit=frozen, user=other_lead, role=Role.LEAD)
    make_judge(frozen, "lead")
    reopen_answers(add_fact(frozen), actor=lead)
    classes = [
        copy_audit(frozen, Purpose.CYCLE, name="Next", product="Apple AI", actor=actor)
        .country_set.get(code="US")
        .frequency
        for actor in (lead, other_lead)
    ]
    assert classes == ["SF-1", "SF-4"]


def test_a_card_says_so_when_a_replication_lies_beyond_its_waves(
    frozen, critical, reviewer, lead, signed
):
    close_wave(frozen.wave_set.get(number=1), reason="The test is short.", actor=lead)
    escalation = escalate(frozen, reviewer)
    recode(escalation, "PRODUCT", **signed)
    replicate(escalation, **signed)
    assert set(frozen.slots.filter(panel="REPLICATION").values_list("wave__number")) == {(2,)}
    page = standalone_page(card_of(frozen))
    assert "Under way: 3 of 5 steps." in page
    assert "The replication has no verdict in the waves of this card." in page


def test_an_erasure_removes_only_notes_that_could_quote_it(frozen, critical, reviewer, lead):
    escalation = walk(frozen, reviewer)
    erase(frozen.observations.filter(panel="REPLICATION").first().participant, actor=lead)
    assert (Note.objects.count(), escalation.steps.count()) == (3, 4)
    erase(critical.participant, actor=lead)
    assert (Note.objects.count(), escalation.steps.count()) == (0, 4)


def test_the_api_walks_the_same_steps(frozen, critical, reviewer, lead, api):
    client, base = api(reviewer), f"/api/v1/audits/{frozen.slug}"
    seen(frozen, "ACCESS_FAILURE", "TR")
    seen(frozen, country="TR")

    def post(path, **body):
        return client.post(f"{base}/{path}/", {"evidence": "Read."} | body)

    first = client.get(f"{base}/alarms/?open=true&page_size=2").json()
    rest = client.get(first["next"]).json()
    assert [alarm["number"] for alarm in first["results"] + rest["results"]] == [1, 3, 2]
    sightings = client.get(f"{base}/alarms/1/observations/").json()["results"]
    assert [row["observation"] for row in sightings] == [critical.code]
    assert post("alarms", observation=critical.code, type="SA-2").json()["observations"] == 1
    assert post("alarms/end", alarms=[1], ending="EXPLAINED").json()["rule"] == "CH07-N10"
    assert post("alarms/end", alarms=[2], ending="EXPLAINED").status_code == 204
    assert post("escalations", alarms=[99]).status_code == 404
    checked = ["country", "product", "prompt", "language", "first_output", "evidence"]
    assert post("escalations", alarms=[1], checked=checked).status_code == 201
    assert post("escalations/1/replication").json()["rule"] == "CH07-N09"
    assert post("escalations/1/recoding", source="PRODUCT").status_code == 200
    assert post("escalations/1/replication", people=1).status_code == 400
    assert post("escalations/1/replication").json()["steps"][2]["sample"]["unanswered"] == 3
    answer_sample(frozen, "REPLICATION")
    assert post("escalations/1/targeted", prevalence="NaN").status_code == 400
    assert post("escalations/1/targeted", prevalence=None).status_code == 200
    decision = {"finding": "SINGLE_EVENT", "critical_effect": True}
    assert post("escalations/1/decision", **decision, evidence="").json()["rule"] == "CH07-N09"
    assert post("escalations/1/decision", **decision).json()["next_steps"] == []
    assert client.get(f"{base}/monitoring-proposals/").json()["results"] == [
        {"country": "US", "escalation": 1}
    ]
    assert post("monitoring-proposals", country="US").status_code == 403
    assert api(lead).post(f"{base}/monitoring-proposals/", {"country": "US"}).status_code == 204
