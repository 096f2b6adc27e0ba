"""A form acts on what its page showed, and none is offered that could only be refused."""

import pytest

from panels.audits.models import Role
from panels.audits.waves import close_wave, open_wave
from panels.core.models import User
from sentinels.alarms import escalating
from tests.factories import make_member, make_user
from tests.languages.reviewing import add_fact
from tests.pages import hidden_fields
from tests.sentinels.alarming import close_every_wave, escalate, seen, walk

CHANGED = "changed after you opened the page: "
EVIDENCE = {"evidence": "Read."}


@pytest.fixture
def reviewer(frozen):
    return make_member(frozen, Role.REVIEWER)


@pytest.fixture
def opened(client, frozen):
    """Opens a page, and gives the function that sends its form later."""

    def open_page(user, page, action=None):
        client.force_login(user)
        old = hidden_fields(client.get(f"/audits/{frozen.slug}/{page}"))
        address = f"/audits/{frozen.slug}/{action or page}"
        return lambda **typed: client.post(address, old | typed)

    return open_page


def confirm(escalation, reviewer):
    escalating.decide(escalation, "SINGLE_EVENT", critical_effect=True, actor=reviewer, **EVIDENCE)


def test_an_alarm_that_has_grown_is_not_ended_unseen(frozen, reviewer, opened):
    seen(frozen, "ACCESS_FAILURE")
    send = opened(reviewer, "alarms/end/?alarm=1")
    seen(frozen, "ACCESS_FAILURE")
    assert f"{CHANGED}The observations of alarm 1." in send(ending="AUDIT_FAULT", **EVIDENCE).text
    assert not frozen.alarms.get().ending


def test_the_checklist_vouches_for_no_observation_that_came_later(frozen, reviewer, opened):
    seen(frozen)
    send = opened(reviewer, "alarms/escalate/?alarm=1")
    seen(frozen)
    assert CHANGED in send(checked=list(escalating.CHECKLIST), **EVIDENCE).text
    assert not frozen.escalations.exists()


def test_a_replication_is_not_skipped_because_the_last_wave_closed(frozen, reviewer, opened):
    seen(frozen)
    escalation = escalate(frozen, reviewer)
    escalating.recode(escalation, "PRODUCT", actor=reviewer, **EVIDENCE)
    send = opened(reviewer, "alarms/escalations/1/replication/")
    close_every_wave(frozen)
    assert f"{CHANGED}The wave in which people are asked." in send(people=3, **EVIDENCE).text
    assert escalation.steps.count() == 2


def test_a_wave_does_not_close_over_a_sample_drawn_meanwhile(frozen, lead, reviewer, opened):
    seen(frozen)
    send = opened(lead, "waves/1/close/")
    walk(frozen, reviewer)
    assert f"{CHANGED}The slots of this wave." in send(reason="Enough.").text
    assert frozen.wave_set.get(number=1).is_open


def test_a_wave_does_not_open_past_a_new_proposal(frozen, lead, reviewer, opened):
    seen(frozen)
    escalation = walk(frozen, reviewer)
    close_wave(frozen.wave_set.get(number=1), reason="Enough.", actor=lead)
    send = opened(lead, "waves/2/open/")
    confirm(escalation, reviewer)
    assert CHANGED in send().text
    assert not frozen.wave_set.get(number=2).opened_at


def test_monitoring_begins_with_the_wave_that_its_button_named(frozen, lead, reviewer, opened):
    seen(frozen)
    confirm(walk(frozen, reviewer), reviewer)
    send = opened(lead, "alarms/", "alarms/monitoring/US/")
    close_wave(frozen.wave_set.get(number=1), reason="Enough.", actor=lead)
    open_wave(frozen.wave_set.get(number=2), actor=lead)
    assert CHANGED in send().text


def test_a_gate_is_not_passed_on_facts_that_changed(frozen, reviewer, opened):
    send = opened(reviewer, "gates/")
    add_fact(frozen)
    reply = send(languages="en", gates="reference", state="PASSED", **EVIDENCE)
    assert f"{CHANGED}Reference facts." in reply.text


def test_an_old_page_does_not_reactivate_an_account(client, lead):
    client.force_login(make_user("administrator", is_staff=True))
    old = hidden_fields(client.get(address := f"/people/{lead.pk}/"))
    User.objects.filter(pk=lead.pk).update(is_active=False)
    assert f"{CHANGED}Active." in client.post(address, old | {"is_active": "on"}).text
    assert not User.objects.get(pk=lead.pk).is_active


def test_no_form_is_offered_that_could_only_be_refused(client, frozen, lead, reviewer):
    def main_part(user, page):
        client.force_login(user)
        return client.get(f"/audits/{frozen.slug}/{page}").text.partition("<main")[2]

    seen(frozen)
    seen(frozen, country="TR")
    escalate(frozen, reviewer, [2])
    assert "alarms/end/" not in main_part(reviewer, "alarms/")
    assert "early_end" not in main_part(reviewer, "alarms/escalations/1/")
    for user, page, reason in [
        (reviewer, "alarms/end/?alarm=1", "only in an escalation"),
        (reviewer, "alarms/escalate/?alarm=2", "in an escalation already"),
        (reviewer, "alarms/escalations/1/early_end/", "goes on to a decision"),
        (lead, "alarms/monitoring/US/", "is not proposed"),
        (lead, "waves/2/open/", "Close wave 1 first"),
        (lead, "waves/2/close/", "not open"),
        (lead, f"team/{lead.pk}/remove/", "needs a lead"),
    ]:
        html = main_part(user, page)
        assert reason in html
        assert 'method="post"' not in html
