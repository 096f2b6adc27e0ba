from datetime import date

import pytest
from django.core.exceptions import ValidationError
from django.db import IntegrityError, transaction

from geo1000.lifecycle.erasure.actions import erase
from geo1000.results.conduct import conduct_record
from geo1000.results.recompute import recompute
from panels.audits.design.versions import amending
from panels.audits.models import ReferenceFact, Role
from panels.core.errors import Refused
from panels.fieldwork.erasure import erase_participant
from panels.fieldwork.validity import check_validity
from panels.judging.disputes import disputes_of
from panels.judging.models import Rating, RatingText
from panels.judging.queue import next_item, waiting_count
from panels.judging.ratings import agree, correct, rate
from panels.judging.reports import progress_by_language, study_ratings, workloads
from panels.judging.settling import close_judging, erase_ratings, reopen_answers
from panels.judging.sheet import sheet_of
from tests.factories import make_member
from tests.languages.reviewing import next_wave
from tests.panels.fieldwork.helpers import observe
from tests.panels.judging.helpers import assessment, judge, make_judge, rate_as


def verdict_of(observation):
    observation.refresh_from_db()
    return None if observation.awaits_judges else observation.outcome


def test_a_disagreement_waits_for_the_third_judge(frozen, lead, answer, judges):
    rate_as(judges[0], answer, "PASS")
    rate_as(judges[1], answer, "CRITICAL")
    assert (answer.awaits_judges, answer.outcome) == (True, "")
    assert [waiting_count(user) for user in judges] == [0, 0, 1]
    assert list(disputes_of(judges[0])) == []

    rate_as(judges[2], answer, "CRITICAL")
    assert (answer.outcome, answer.error, answer.drift) == ("CRITICAL", "FACT", "MATCHED_LANGUAGE")
    assert sorted(study_ratings(frozen)["outcome"]) == ["CRITICAL", "PASS"]
    english = next(
        row for row in progress_by_language(frozen, lead, recompute(frozen)) if row.language == "en"
    )
    assert english.agreement["raw"] == {"numerator": 0, "denominator": 1, "value": 0}
    assert [row.ratings for row in workloads(frozen)] == [1, 1, 1]


def test_sending_a_rating_twice_stores_it_once(answer, judges):
    item = next_item(actor=judges[0])
    sent = assessment("ISSUE", claim="It sells cars", other_errors=["TIME", "FACT"])
    assert rate(item.pk, sent, actor=judges[0]) == rate(item.pk, sent, actor=judges[0])
    with pytest.raises(Refused, match="already rated"):
        rate(item.pk, assessment("PASS"), actor=judges[0])
    assert Rating.objects.get().other_errors == ["TIME"]


@pytest.mark.parametrize(
    ("sent", "field"),
    [
        (assessment("PASS", drift=""), "drift"),
        (assessment("PASS", drift="UNUSABLE_LANGUAGE_OUTPUT"), "outcome"),
        (assessment("ACCESS_FAILURE"), "outcome"),
        (assessment("PASS", error="FACT"), "error"),
        (assessment("ISSUE", error=""), "error"),
        (assessment("ISSUE", fact=10**6), "fact"),
        (assessment("ISSUE", note="x" * 2001), "note"),
    ],
)
def test_a_rating_that_breaks_a_rule_is_refused_and_the_item_stays(answer, judges, sent, field):
    item = next_item(actor=judges[0])
    with pytest.raises(ValidationError) as refusal:
        rate(item.pk, sent, actor=judges[0])
    assert list(refusal.value.message_dict) == [field]
    assert next_item(actor=judges[0]) == item


def test_the_database_keeps_ratings_as_they_are(answer):
    judge(answer)
    with pytest.raises(IntegrityError), transaction.atomic():
        Rating.objects.update(outcome="ISSUE")


def test_a_correction_is_a_new_row_that_moves_the_verdict_but_not_agreement(frozen, answer, judges):
    first = rate_as(judges[0], answer)
    rate_as(judges[1], answer)
    with pytest.raises(ValidationError, match="reason"):
        correct(first.item_id, assessment("ISSUE"), actor=judges[0])
    for _ in range(2):
        mended = correct(first.item_id, assessment("ISSUE", reason="Misread"), actor=judges[0])

    assert (mended.replaces, Rating.objects.count(), verdict_of(answer)) == (first, 3, None)
    assert answer.outcome == ""
    assert study_ratings(frozen)["outcome"].to_list() == ["PASS", "PASS"]
    rate_as(judges[2], answer, "ISSUE")
    assert verdict_of(answer) == "ISSUE"


def test_two_judges_without_a_third_settle_by_a_reasoned_consensus(frozen, lead, answer):
    first, second = make_judge(frozen, "first-judge"), make_judge(frozen, "second-judge")
    mine = rate_as(first, answer, "PASS").item_id
    agreed = assessment("ISSUE", reason="The date is wrong")
    with pytest.raises(Refused, match="needs no consensus"):
        agree(mine, agreed, actor=first)
    theirs = rate_as(second, answer, "CRITICAL").item_id
    with pytest.raises(Refused, match="still has a judge"):
        close_judging(frozen, "en", "In a hurry", actor=lead)

    agree(mine, assessment("PASS", reason="It is right"), actor=first)
    agree(theirs, agreed, actor=second)
    assert verdict_of(answer) is None
    assert [d.your_turn for user in (first, second) for d in disputes_of(user)] == [True, False]
    assert agree(mine, agreed, actor=first) == agree(mine, agreed, actor=first)
    assert (verdict_of(answer), list(disputes_of(first))) == ("ISSUE", [])


def test_no_consensus_is_taken_while_a_third_judge_exists(answer, judges):
    mine = rate_as(judges[0], answer, "PASS").item_id
    rate_as(judges[1], answer, "ISSUE")
    with pytest.raises(Refused, match="needs no consensus"):
        agree(mine, assessment(reason="We talked"), actor=judges[0])


def test_a_team_with_one_judge_or_none_can_finish(frozen, lead, answer):
    unrated, turkish = observe(frozen, language="en"), observe(frozen, language="tr")
    rate_as(make_judge(frozen, languages=["en"]), answer, "ISSUE")
    assert close_judging(frozen, "en", "No second judge", actor=lead).answers == 1
    assert close_judging(frozen, "tr", "No judge", actor=lead).answers == 1
    assert [verdict_of(each) for each in (answer, unrated, turkish)] == ["ISSUE", None, "UNKNOWN"]


def test_a_superseded_fact_sends_only_its_answers_back(frozen, lead, answer, judges):
    def add_fact(statement, **fields):
        fact = ReferenceFact(
            statement=statement, source="Register", as_of=date(2027, 1, 1), language="en", **fields
        )
        with amending(frozen, "The register changed", actor=lead) as amendment:
            amendment.add(fact)
        return frozen.referencefact_set.get(statement=statement)

    wrong = add_fact("Founded in 1990.")
    turkish = judge(observe(frozen, language="tr"))
    judge(answer, "ISSUE", fact=wrong.pk)
    add_fact("Founded in 1991.", supersedes=wrong)

    assert reopen_answers(wrong, actor=lead) == 1
    assert (verdict_of(answer), verdict_of(turkish)) == (None, "PASS")
    assert answer.reopenings.get().outcome == "ISSUE"
    shown = [fact.statement for fact in sheet_of(next_item(actor=judges[0])).facts]
    assert shown[1:] == ["Founded in 1991."]
    assert verdict_of(judge(answer)) == "PASS"
    assert (answer.ratings.count(), set(study_ratings(frozen)["outcome"])) == (4, {"PASS"})


def test_a_card_counts_the_judging_that_ended_early_in_its_own_waves(frozen, lead, answer):
    next_wave(frozen)
    erased, _stranded = observe(frozen, language="en"), observe(frozen, language="en")
    erase(erased.participant, actor=lead)
    assert close_judging(frozen, "en", "No judge was found.", actor=lead).answers == 2
    records = [conduct_record(frozen, last_wave)["conduct"] for last_wave in (1, 2)]
    assert [record["closed_without_agreement"] for record in records] == [1, 3]


def test_an_erasure_takes_the_words_and_leaves_nothing_waiting(frozen, lead, answer, judges):
    rating = rate_as(judges[0], answer, "CRITICAL", claim="It is a law firm")
    unrated = observe(frozen)
    next_item(actor=judges[0])

    erase_ratings(frozen, frozen.observations.all(), actor=lead)
    erase_participant(answer.participant, actor=lead)

    assert not RatingText.objects.exists()
    assert Rating.objects.get().digest == rating.digest != ""
    assert (verdict_of(answer), verdict_of(unrated)) == ("CRITICAL", "UNKNOWN")
    assert recompute(frozen).card["record"]["conduct"]["closed_without_agreement"] == 2
    assert next_item(actor=judges[0]) is None
    with pytest.raises(Refused, match="erased"):
        correct(rating.item_id, assessment(reason="Misread"), actor=judges[0])


def test_taking_a_verdict_back_does_not_let_the_answer_be_removed_unreviewed(frozen, lead, judges):
    make_member(frozen, Role.REVIEWER)
    corrected, reopened, unjudged = (observe(frozen, language=tag) for tag in ("en", "tr", "tr"))
    judge(reopened, "CRITICAL")
    rate_as(judges[0], corrected, "CRITICAL")
    second = rate_as(judges[1], corrected, "CRITICAL")

    correct(second.item_id, assessment(reason="Misread"), actor=judges[1])
    reopen_answers(frozen.referencefact_set.get(), actor=lead)

    answers = (corrected, reopened, unjudged)
    assert [verdict_of(each) for each in answers] == [None] * 3
    results = [check_validity(each, "WRONG_COUNTRY", actor=lead).result for each in answers]
    assert results == ["requested", "requested", "applied"]


def test_a_dispute_lowers_agreement_while_it_still_waits(client, frozen, lead, answer, judges):
    judge(observe(frozen, language="en"))
    rate_as(judges[0], answer, "PASS")
    rate_as(judges[1], answer, "CRITICAL")
    recompute(frozen)
    client.force_login(lead)
    page = client.get(f"/audits/{frozen.slug}/judging/").text
    assert ">1 of 2<" in page
    assert "Figures computed" in page


def settled(audit):
    conduct = conduct_record(audit, 1)["conduct"]
    return conduct["settled_by_consensus"], conduct["closed_without_agreement"]


def test_a_finished_answers_verdict_follows_a_correction_and_counts_once(frozen, lead, answer):
    only = make_judge(frozen)
    item = rate_as(only, answer, "PASS").item_id
    close_judging(frozen, "en", "No second judge", actor=lead)
    correct(item, assessment("CRITICAL", reason="Misread"), actor=only)
    assert (verdict_of(answer), settled(frozen)) == ("CRITICAL", (0, 1))
    with pytest.raises(Refused):
        close_judging(frozen, "en", "No second judge", actor=lead)

    reopen_answers(frozen.referencefact_set.get(), actor=lead)
    assert settled(frozen) == (0, 0)
    rate_as(only, answer)
    close_judging(frozen, "en", "No second judge", actor=lead)
    assert settled(frozen) == (0, 1)


def test_a_finished_dispute_that_a_correction_resolves_is_no_longer_counted(frozen, lead, answer):
    first, second = make_judge(frozen, "first-judge"), make_judge(frozen, "second-judge")
    item = rate_as(first, answer, "PASS").item_id
    rate_as(second, answer, "ISSUE")
    second.memberships.all().delete()
    close_judging(frozen, "en", "The second judge left", actor=lead)
    correct(item, assessment("ISSUE", reason="Misread"), actor=first)
    assert (verdict_of(answer), settled(frozen)) == ("ISSUE", (0, 0))


def test_only_a_consensus_that_holds_is_counted(frozen, lead, answer):
    first, second = make_judge(frozen, "first-judge"), make_judge(frozen, "second-judge")
    mine, theirs = rate_as(first, answer).item_id, rate_as(second, answer, "ISSUE").item_id
    agree(mine, assessment(reason="We talked"), actor=first)
    assert settled(frozen) == (0, 0)
    agree(theirs, assessment(reason="We talked"), actor=second)
    assert settled(frozen) == (1, 0)
    reopen_answers(frozen.referencefact_set.get(), actor=lead)
    assert settled(frozen) == (0, 0)


def test_your_ratings_show_each_masked_answer_and_keep_those_sent_back(frozen, lead, client):
    user = make_judge(frozen)
    for text in ("Orion AI says that it makes lenses.", "It makes <b>mirrors</b>."):
        item = rate_as(user, observe(frozen, text)).item_id
    client.force_login(user)
    assert f"/items/{item}/correct/" in client.get("/judging/ratings/").text
    reopen_answers(frozen.referencefact_set.get(), actor=lead)
    page = client.get("/judging/ratings/").text
    assert "[AI] says that it makes lenses." in page
    assert "It makes &lt;b&gt;mirrors" in page
    assert (page.count("No longer counts"), page.count("/correct/")) == (2, 0)
