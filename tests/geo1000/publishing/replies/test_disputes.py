"""Who hears a dispute, and that it leaves the first verdict alone."""

from datetime import date

import pytest
from django.db import transaction

from geo1000.lifecycle.amendments.facts import amend_facts
from geo1000.lifecycle.erasure.actions import start_erasing_answer
from geo1000.operations.integrity import faults
from geo1000.publishing.replies.offering import close_unheard
from geo1000.publishing.replies.replying import finish
from geo1000.results.studies import study_of
from panels.audits.design.versions import amending
from panels.audits.models import ReferenceFact
from panels.core.errors import Refused
from panels.core.models import User
from panels.judging.known_answers.making import make_from
from panels.judging.models import AppealText
from panels.judging.queue import next_item, release, waiting_count
from panels.judging.ratings import correct, rate
from panels.method.card import compute_card
from tests.factories import make_member
from tests.geo1000.publishing.helpers import publish
from tests.geo1000.publishing.replies.helpers import (
    disputed,
    failures,
    hear,
    judged_audit,
    offer,
    states,
)
from tests.panels.judging.helpers import assessment, judge, make_judge


@pytest.fixture
def audit(lead):
    return judged_audit(lead, judging_plan="double")


@pytest.fixture
def link(audit):
    return offer(audit)


@pytest.fixture
def answer(audit, link):
    disputed(link, failures(audit)[0])
    return failures(audit)[0]


def test_a_fresh_judge_gets_the_masked_evidence_and_changes_no_figure(audit, answer, api):
    before = compute_card(study_of(audit))
    make_member(audit, "reviewer", "insider")
    for seen in (User.objects.get(email="first-judge@example.org"), make_judge(audit, "insider")):
        assert (waiting_count(seen), next_item(actor=seen)) == (0, None)
    fresh, other = make_judge(audit, "fresh"), make_judge(audit, "other")
    assert waiting_count(fresh) == 1

    sheet = api(fresh).post("/api/v1/judging/items/").json()

    assert sheet["evidence"] == "[AI] is right: see the price list of March."
    assert not {"orion", "issue", "vendor", "hush"} & set(str(sheet).lower().split())
    assert (str(next_item(actor=fresh).pk), next_item(actor=other)) == (sheet["id"], None)
    ruling = hear(fresh, "CRITICAL")
    assert rate(ruling.item_id, assessment("CRITICAL"), actor=fresh) == ruling
    assert states(audit) == ["rejected"]
    correct(ruling.item_id, assessment(reason="A slip."), actor=fresh)
    assert (states(audit), waiting_count(other)) == (["upheld"], 0)
    after = compute_card(study_of(audit))
    assert after.pop("right_of_reply") != before.pop("right_of_reply")
    assert after == before
    assert list(faults()) == []

    make_judge(audit, "fresh", has_conflict=True, interests="I own shares.")
    assert (states(audit), answer in failures(audit)) == (["waiting"], True)


def test_of_two_judges_who_opened_it_only_the_first_to_rate_rules(audit, answer):
    slow, quick = make_judge(audit, "slow"), make_judge(audit, "quick")
    release(item := next_item(actor=slow), actor=slow)
    hear(quick)

    with pytest.raises(Refused, match="no longer needs"):
        rate(item.pk, assessment("ISSUE"), actor=slow)


def test_a_judge_who_practised_on_the_answer_is_not_fresh(audit, lead, link):
    answer, practising = failures(audit)[0], make_judge(audit, "practising")
    known = make_from(audit, answer.code, "practice", "It makes no bicycles.", actor=lead)
    known.trials.create(judge=practising)
    disputed(link, answer)

    assert next_item(actor=practising) is None
    assert next_item(actor=make_judge(audit, "fresh")).observation == answer


def test_each_partys_dispute_gets_its_own_judge_and_the_answer_counts_once(audit, answer):
    disputed(offer(audit, "Example Instruments", "entity"), answer)
    one, other = make_judge(audit, "one"), make_judge(audit, "other")

    hear(one, "ISSUE")
    assert next_item(actor=one) is None
    hear(other)

    assert sorted(states(audit)) == ["rejected", "upheld"]
    [score] = compute_card(study_of(audit))["right_of_reply"]["scores"]
    assert (score["disputed"], score["upheld"], score["applied"]["value"]) == (1, 1, 0.75)


def test_only_a_dispute_that_nobody_can_hear_is_closed_unheard(audit, lead, link, answer):
    finish(link)
    with pytest.raises(Refused, match="1 dispute waits"):
        publish(audit)
    with transaction.atomic():
        make_judge(audit, "fresh")
        with pytest.raises(Refused, match="No dispute lacks"):
            close_unheard(audit, actor=lead)
        transaction.set_rollback(True)

    assert close_unheard(audit, actor=lead) == 1

    [reply] = publish(audit).card["right_of_reply"]["replies"]
    assert (reply["disputes"]["made"], reply["disputes"]["unheard"]) == (1, 1)
    assert next_item(actor=make_judge(audit, "late")) is None


def test_a_corrected_fact_ends_a_dispute_and_the_new_verdict_can_have_one(
    audit, lead, link, answer
):
    hear(make_judge(audit, "fresh"))
    wrong = audit.referencefact_set.get()
    fact = ReferenceFact(statement="It is old.", source="Register", as_of=date(2027, 1, 1))
    fact.supersedes = wrong
    with amending(audit, "The fact was wrong.", actor=lead) as amendment:
        amend_facts(amendment, [fact])
    answer.refresh_from_db()
    judge(answer, "ISSUE")

    disputed(link, answer)

    assert states(audit) == ["lapsed", "waiting"]


def test_an_erasure_takes_the_evidence_and_leaves_a_ruling(audit, lead, link, answer, run_jobs):
    hear(fresh := make_judge(audit, "fresh"))
    disputed(link, failures(audit)[1])
    next_item(actor=fresh)

    for one in failures(audit):
        start_erasing_answer(one, actor=lead)
    run_jobs()

    assert (states(audit), next_item(actor=fresh)) == (["upheld", "lapsed"], None)
    assert not AppealText.objects.exists()
    assert list(faults()) == []
