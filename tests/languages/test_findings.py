import json

import pytest
from django.core.exceptions import ValidationError
from django.urls import reverse

from geo1000.lifecycle.erasure.actions import erase
from geo1000.lifecycle.freezing.actions import freeze
from geo1000.results.recompute import recompute
from geo1000.results.studies import study_of
from languages.findings import reading
from languages.findings.actions import trace
from languages.findings.counting import Course
from languages.models import Tracing
from panels.audits.models import Prompt, PromptText, Role
from panels.audits.waves import open_wave
from panels.core.errors import Refused
from panels.fieldwork.validity import check_validity
from panels.judging.ratings import agree
from panels.method.card import compute_card
from panels.method.study_format import read_study, write_study
from tests.factories import make_draft, make_member
from tests.languages.reviewing import add_fact, next_wave, set_gates, text_of, wrong
from tests.panels.fieldwork.helpers import auditor_of, observe
from tests.panels.judging.helpers import assessment, judge, make_judge, rate_as
from tests.panels.observations.helpers import imported, row

OLD_PRICES = "https://example.org/tr/prices"


@pytest.fixture
def fact(audit):
    return audit.referencefact_set.get()


def findings_of(audit):
    recompute(audit)
    return reading.findings_of(audit)


def traced(audit, tag):
    return {source: n for source, n in recompute(audit).card["tracing"][tag].items() if n}


def test_three_languages_that_score_alike_get_three_owners(audit, fact, reviewer, tmp_path):
    """The case of §39: a wrong product, a mistranslated prompt, and an old price on the site."""
    set_gates(audit, "en")
    set_gates(audit, "ar", prompt="FAILED")
    set_gates(audit, "tr", reference="FAILED")
    owners = {"en": "PROVIDER", "ar": "AUDIT", "tr": "ENTITY"}
    for tag, owner in owners.items():
        wrong(audit, tag)
        wrong(audit, tag, "NO_ANSWER", fact=None)
        trace(audit, fact, [tag], owner, "Private evidence.", actor=reviewer)

    card = recompute(audit).card
    for tag, source in {"en": "product", "ar": "audit", "tr": "entity"}.items():
        assert card["languages"]["rows"][tag]["attribution"]["owners"] == [owners[tag]]
        assert traced(audit, tag) == {"not_passed": 2, source: 1, "not_traced": 1}
    assert "Private" not in json.dumps(card)
    write_study(study_of(audit), tmp_path, public=True)
    assert compute_card(read_study(tmp_path))["tracing"] == card["tracing"]


def test_the_gates_rule_out_owners(audit, fact, reviewer):
    wrong(audit, "tr")
    for gates, owner, rule in [
        ({"prompt": "FAILED"}, "PROVIDER", "N22"),
        ({"prompt": "NOT_ASSESSED"}, "PROVIDER", "N22"),
        ({"reference": "FAILED"}, "PROVIDER", "N23"),
        ({"reference": "NOT_ASSESSED"}, "BOTH", "N23"),
        ({"reference": "FAILED", "adjudication": "FAILED"}, "BOTH", "N24"),
        ({"measurement": "FAILED"}, "PROVIDER", "N31"),
        ({}, "ENTITY", "F18"),
        ({}, "BOTH", "F18"),
    ]:
        set_gates(audit, "tr", **gates)
        with pytest.raises(Refused, match=f"CH07-{rule}"):
            trace(audit, fact, ["tr"], owner, "Checked.", actor=reviewer)
    assert not Tracing.objects.exists()


def test_a_tracing_needs_evidence_and_an_answer(audit, fact, reviewer):
    wrong(audit, "tr")
    with pytest.raises(Refused, match="CH07-F18"):
        trace(audit, fact, ["tr"], "ENTITY", "", actor=reviewer)
    with pytest.raises(ValidationError, match="no answer in ar"):
        trace(audit, fact, ["tr", "ar"], "AUDIT", "Checked.", actor=reviewer)


def test_a_shared_fix_adds_nothing_to_the_products_result(audit, fact, reviewer):
    set_gates(audit, "tr", reference="FAILED")
    wrong(audit, "tr")
    trace(audit, fact, ["tr"], "BOTH", "Checked.", actor=reviewer)
    assert traced(audit, "tr") == {"not_passed": 1, "entity": 1, "shared_fix": 1}


def test_a_tracing_lapses_when_its_gate_no_longer_passes(audit, fact, reviewer):
    set_gates(audit, "tr")
    wrong(audit, "tr")
    trace(audit, fact, ["tr"], "PROVIDER", "Checked.", actor=reviewer)
    set_gates(audit, "tr", prompt="FAILED")
    assert traced(audit, "tr") == {"not_passed": 1, "not_traced": 1}
    assert findings_of(audit)[0].owners == {}


def test_a_later_wave_is_watched_and_needs_its_own_tracing(audit, fact, reviewer):
    wrong(audit, "tr", country="TR")
    judge(observe(audit, country="TR"))
    trace(audit, fact, ["tr"], "ENTITY", "Checked.", actor=reviewer)
    next_wave(audit)
    judge(observe(audit, language="en"))
    assert findings_of(audit)[0].course == Course.NEW
    for course in (Course.TOO_FEW, Course.GONE):
        judge(observe(audit, country="TR"))
        assert findings_of(audit)[0].course == course
    wrong(audit, "tr", country="TR")
    assert findings_of(audit)[0].course == "STILL_SEEN"
    assert traced(audit, "tr") == {"not_passed": 2, "entity": 1, "not_traced": 1}
    assert compute_card(study_of(audit, 1))["tracing"]["tr"]["not_traced"] == 0


def test_only_valid_answers_and_ratings_behind_the_verdict_make_a_finding(audit, fact):
    other = add_fact(audit)
    first, second, third = (make_judge(audit, f"judge-{n}") for n in range(3))
    outvoted, unfinished, removed = (observe(audit, language="tr") for _ in range(3))
    rate_as(first, outvoted, "CRITICAL", fact=other.pk)
    rate_as(second, outvoted, "ISSUE", fact=fact.pk)
    rate_as(third, outvoted, "ISSUE")
    rate_as(first, unfinished, "ISSUE", fact=other.pk)
    check_validity(removed, "WRONG_PROMPT", note="Retyped.", actor=auditor_of(audit))
    judge(removed, "ISSUE", fact=other.pk)
    assert [(one.fact, one.answers) for one in findings_of(audit)] == [(fact, 1)]


def test_a_viewer_reads_a_finding_and_sees_no_participant(audit, fact, lead, client, api):
    answer = wrong(audit, "tr", "CRITICAL", country="DE", links=[OLD_PRICES], claim="a law firm")
    viewer = make_member(audit, Role.VIEWER)
    recompute(audit)
    client.force_login(viewer)
    page = client.get(reverse("languages:finding", args=[audit.slug, fact.pk]))
    endpoint = api(viewer).get(reverse("api:finding-detail", args=[audit.slug, fact.pk]))
    assert "Germany 1 of 1" in text_of(page)
    for shown in (page.text, endpoint.text):
        assert "example.org/tr/prices" in shown
        for private in (answer.code, answer.participant.pseudonym, "law firm", "/observations/"):
            assert private not in shown
    assert client.post(page.request["PATH_INFO"]).status_code == 403
    client.force_login(lead)
    assert "a law firm" in client.get(page.request["PATH_INFO"]).text
    erase(answer.participant, actor=lead)
    for erased in ("law firm", "example.org/tr"):  # at once, before any figure is computed again
        assert erased not in client.get(page.request["PATH_INFO"]).text


def test_the_api_traces_and_withdraws_with_history(audit, reviewer, api):
    wrong(audit, "tr", "NO_ANSWER", fact=None)
    recompute(audit)
    client, args = api(reviewer), [audit.slug, 0]
    assert (
        client.get(reverse("api:finding-list", args=args[:1])).data["results"][0]["statement"]
        is None
    )
    finding = client.get(reverse("api:finding-detail", args=args)).data
    for owner, owners in [("AUDIT", {"AUDIT": 1}), (None, {})]:
        sent = {"languages": ["tr"], "owner": owner, "evidence": "Checked."}
        sent["revision"] = finding["revision"]
        finding = client.post(reverse("api:finding-tracing", args=args), sent, format="json").data
        assert finding["owners"] == owners
    assert [one.history_type for one in Tracing.history.order_by("history_id")] == ["+", "-"]


def test_a_finding_is_counted_among_the_answers_to_its_own_prompt(lead):
    audit = make_draft(lead)
    other = Prompt.objects.create(audit=audit, name="prices", position=2)
    for tag in audit.language_set.values_list("tag", flat=True):
        PromptText.objects.create(audit=audit, prompt=other, language=tag, text=f"Prices? ({tag})")
    freeze(audit, actor=lead)
    open_wave(audit.wave_set.get(number=1), actor=lead)
    first, fact = audit.prompt_set.first(), audit.referencefact_set.get()
    rows = [
        row(
            f"o{at}",
            participant=f"p{at // 2}",
            prompt=prompt.texts.get(language="en").text,
        )
        for at, prompt in enumerate([first, other] * 3)
    ]
    imported(audit, rows)
    for answer in audit.observations.all():
        fails = answer.code in ("o0", "o2")
        judge(answer, "ISSUE" if fails else "PASS", fact=fact.pk if fails else None)
    [finding] = findings_of(audit)
    assert (finding.now.answers, finding.now.scored, finding.now.rate) == (2, 3, None)


@pytest.mark.parametrize("cited", [True, False])
def test_a_consensus_gives_up_the_facts_that_were_cited_before_it(audit, fact, cited):
    agreed_on = add_fact(audit).pk if cited else None
    first, second = make_judge(audit, "first-judge"), make_judge(audit, "second-judge")
    answer = observe(audit)
    items = {
        first: rate_as(first, answer, "ISSUE", fact=fact.pk).item_id,
        second: rate_as(second, answer, "PASS").item_id,
    }
    for user, item in items.items():
        agree(item, assessment("ISSUE", fact=agreed_on, reason="We talked."), actor=user)
    [finding] = findings_of(audit)
    assert (finding.key, finding.candidates) == (agreed_on or 0, [answer.code])


def test_half_a_consensus_that_a_third_judge_overtook_cites_nothing(audit, fact):
    other = add_fact(audit)
    first, second = make_judge(audit, "first-judge"), make_judge(audit, "second-judge")
    answer = observe(audit)
    item = rate_as(first, answer, "PASS").item_id
    rate_as(second, answer, "ISSUE")
    agree(item, assessment("ISSUE", fact=fact.pk, reason="We talked."), actor=first)
    rate_as(make_judge(audit, "third-judge"), answer, "ISSUE", fact=other.pk)
    assert [finding.key for finding in findings_of(audit)] == [other.pk]
