import pytest
from django.core import mail
from django.core.exceptions import PermissionDenied, ValidationError
from django.db import IntegrityError, transaction

from geo1000.results.recompute import recompute
from panels.audits.models import Membership, Role
from panels.core.errors import Refused
from panels.core.models import LedgerEntry
from panels.judging.settling import write_verdict
from panels.judging.verdicts import Verdict
from sentinels.alarms.access import open_count, visible_alarms
from sentinels.alarms.actions import end_alarms, raise_alarm
from sentinels.alarms.raising import raise_alarms
from sentinels.models import Sighting
from tests.factories import make_member
from tests.panels.fieldwork.helpers import observe
from tests.panels.judging.helpers import judge, make_judge
from tests.sentinels.alarming import LAW_FIRM, card_of, close_every_wave, invalidate, seen


def states(audit):
    return list(audit.alarms.order_by("number").values_list("type", "country", "ending"))


def rejudge(observation, outcome):
    verdict = outcome and Verdict(outcome, "FACT" * (outcome != "PASS"), "MATCHED_LANGUAGE")
    write_verdict(observation.audit.observations.filter(pk=observation.pk), verdict)
    raise_alarms(observation.audit)


def test_later_observations_join_the_open_alarm_of_their_place(frozen):
    for country in ("US", "US", "TR"):
        seen(frozen, country=country)
    seen(frozen, "ISSUE")
    assert states(frozen) == [("SA-5", "US", ""), ("SA-5", "TR", "")]
    assert frozen.alarms.get(country="US").sightings.count() == 2


def test_a_recompute_raises_alarms_once_and_leaves_fresh_figures(frozen):
    judge(observe(frozen), "CRITICAL")
    assert not recompute(frozen).stale
    entries = LedgerEntry.objects.count()
    recompute(frozen)
    assert (frozen.alarms.count(), LedgerEntry.objects.count()) == (1, entries)


def test_after_an_alarm_ends_only_a_new_observation_opens_another(frozen, reviewer):
    seen(frozen, "ACCESS_FAILURE")
    end_alarms(frozen, [1], "EXPLAINED", evidence="An outage.", actor=reviewer)
    assert card_of(frozen)["open_alarms"]["SA-1"] == 0
    seen(frozen, "ACCESS_FAILURE")
    card = card_of(frozen)
    assert states(frozen) == [("SA-1", "US", "EXPLAINED"), ("SA-1", "US", "")]
    assert [alarm["observations"] for alarm in card["alarms"] + card["ended_alarms"]] == [1, 1]


def test_an_alarm_lapses_with_its_last_observation_and_returns_with_it(frozen, reviewer):
    observation = seen(frozen, "ACCESS_FAILURE")
    invalidate(observation, reviewer)
    assert card_of(frozen)["ended_alarms"][0]["ending"] == "LAPSED"
    invalidate(observation, reviewer, reason="")
    assert states(frozen) == [("SA-1", "US", "LAPSED"), ("SA-1", "US", "")]


def test_a_critical_alarm_outlives_its_observation(frozen, reviewer):
    invalidate(seen(frozen), reviewer)
    (alarm,) = card_of(frozen)["alarms"]
    assert (alarm["type"], alarm["observations"]) == ("SA-5", 0)


def test_a_sighting_stands_while_its_answer_is_judged_again_and_lapses_if_corrected(frozen):
    observation = seen(frozen)
    rejudge(observation, None)
    assert Sighting.objects.get().lapsed_at is None
    assert card_of(frozen)["open_alarms"]["SA-5"] == 1
    rejudge(observation, "PASS")
    assert Sighting.objects.get().lapsed_at


def test_a_critical_alarm_cannot_be_waved_away(frozen, reviewer):
    seen(frozen)
    with pytest.raises(Refused, match="CH07-N10"):
        end_alarms(frozen, [1], "EXPLAINED", evidence="Only one user.", actor=reviewer)
    with pytest.raises(IntegrityError), transaction.atomic():
        frozen.alarms.update(ending="EXPLAINED")


@pytest.mark.parametrize(
    ("ending", "evidence"), [("EXPLAINED", " "), ("LAPSED", "Gone."), ("DECIDED", "Done.")]
)
def test_an_ending_needs_evidence_and_a_true_reason(frozen, reviewer, ending, evidence):
    seen(frozen, "ACCESS_FAILURE")
    with pytest.raises(Refused, match="CH07-N09"):
        end_alarms(frozen, [1], ending, evidence=evidence, actor=reviewer)


def test_a_reviewer_raises_what_the_rules_missed(frozen, reviewer, lead):
    code = seen(frozen, "ISSUE").code
    with pytest.raises(PermissionDenied):
        raise_alarm(frozen, code, "SA-6", evidence="An odd prompt.", actor=lead)
    raise_alarm(frozen, code, "SA-6", evidence="An odd prompt.", actor=reviewer)
    with pytest.raises(Refused, match="already in alarm 1"):
        raise_alarm(frozen, code, "SA-6", evidence="Again.", actor=reviewer)
    with pytest.raises(ValidationError, match="judged"):
        raise_alarm(frozen, observe(frozen).code, "SA-6", evidence="Unjudged.", actor=reviewer)
    (alarm,) = card_of(frozen)["alarms"]
    assert (alarm["type"], alarm["observations"]) == ("SA-6", 1)


def test_leads_and_reviewers_are_told_of_a_critical_once_and_without_its_text(
    frozen, reviewer, settings, run_jobs
):
    settings.EMAIL_URL = "memorymail://"
    make_member(frozen, Role.VIEWER)
    seen(frozen, "ACCESS_FAILURE")
    seen(frozen)
    seen(frozen)
    run_jobs()
    assert [message.to for message in mail.outbox] == [["lead@example.org"], [reviewer.email]]
    body = mail.outbox[0].body
    assert "Alarm 2: United States, English" in body
    assert f"/audits/{frozen.slug}/alarms/" in body
    assert LAW_FIRM not in body


def test_whoever_captures_answers_learns_of_no_alarm_until_the_wave_closes(
    frozen, lead, settings, run_jobs, client
):
    settings.EMAIL_URL = "memorymail://"
    Membership.objects.create(audit=frozen, user=lead, role=Role.AUDITOR)
    seen(frozen)
    run_jobs()
    client.force_login(lead)
    assert client.get(f"/audits/{frozen.slug}/alarms/").status_code == 403
    assert (open_count(lead, frozen), mail.outbox) == (0, [])
    close_every_wave(frozen)
    raise_alarms(frozen)
    run_jobs()
    assert (open_count(lead, frozen), len(mail.outbox)) == (1, 1)


def test_an_alarm_hides_from_a_reviewer_who_may_have_to_rate_its_answer(frozen, reviewer, lead):
    observation = seen(frozen)
    make_judge(frozen, "reviewer", ["en"])
    assert visible_alarms(reviewer, frozen).count() == 1
    rejudge(observation, None)
    assert [visible_alarms(user, frozen).count() for user in (reviewer, lead)] == [0, 1]
