"""Waves on a moved clock. `pass_a_minute` does what the site's clock and its worker do."""

from datetime import datetime, timedelta

import pytest
from django.utils import timezone

from geo1000.lifecycle.amendments.additions import add_by_amendment
from geo1000.operations.integrity import faults
from geo1000.results.conduct import conduct_record
from geo1000.results.recompute import recompute
from panels.audits.models import Entity, Membership
from panels.audits.questions.additions import Additions
from panels.collecting import tasks
from panels.collecting.runs import actions, collector, notices, schedule
from panels.core.errors import Refused
from tests.factories import make_member
from tests.panels.collecting.runs.helpers import PRICED, connected

pytestmark = pytest.mark.usefixtures("hasty")
A_WAVE = 16


@pytest.fixture
def go_to(monkeypatch):
    """`go_to(days)` moves the clock to so many days after the first wave's first."""

    class Moved(datetime):
        ahead = timedelta()

        @classmethod
        def now(cls, tz=None):
            return datetime.now(tz) + cls.ahead

    monkeypatch.setattr(timezone, "datetime", Moved)
    return lambda days: setattr(Moved, "ahead", timedelta(days))


@pytest.fixture
def monthly(lead, provider_server, settings):
    """Three waves of five days, thirty days apart, whose schedule is accepted."""
    settings.EMAIL_URL = "smtp://mail.example.org"
    audit = connected(lead, provider_server, design={"waves": 3}, **PRICED)
    make_member(audit, "judge")
    schedule.accept_schedule(audit, **schedule.largest_quote(audit).totals, actor=lead)
    return audit


@pytest.fixture
def pass_a_minute(run_jobs, mailoutbox):
    """Returns the subjects of the mail that it sent."""

    def tick():
        mailoutbox.clear()
        for _twice in range(2):  # as two clocks would
            tasks.keep_schedules()
        collector.collect()
        run_jobs()
        assert all(mail.to == ["lead@example.org"] for mail in mailoutbox)
        return [mail.subject for mail in mailoutbox]

    return tick


def answers_by_wave(audit):
    return [audit.observations.filter(wave=number).count() for number in (1, 2, 3)]


def test_a_monthly_audit_runs_three_waves_unattended(
    monthly, provider_server, go_to, pass_a_minute
):
    told = {}
    for day in (0, 1, 5, 29, 30, 31, 59, 60, 61, 100):
        go_to(day)
        if subjects := pass_a_minute():
            told[day] = subjects
    assert told == {day: [notices.OPENED, notices.CLOSED] for day in (0, 30, 60)}
    assert answers_by_wave(monthly) == [A_WAVE] * 3
    assert len(provider_server.received) == 3 * A_WAVE
    conduct = conduct_record(monthly, 3)["conduct"]
    assert (conduct["early_closes"], conduct.get("early_opens")) == ([], None)
    assert list(faults()) == []


def test_a_wave_that_passed_while_the_site_was_down_runs_late_and_once(
    monthly, provider_server, go_to, pass_a_minute
):
    pass_a_minute()
    go_to(40)
    assert pass_a_minute() == [notices.OPENED_LATE, notices.CLOSED]
    assert pass_a_minute() == []
    assert answers_by_wave(monthly) == [A_WAVE, A_WAVE, 0]


def test_a_wave_that_the_next_has_overtaken_is_missed_in_plain_sight(
    monthly, provider_server, go_to, pass_a_minute, client, lead
):
    pass_a_minute()
    go_to(61)
    assert pass_a_minute() == [notices.MISSED, notices.OPENED, notices.CLOSED]
    assert answers_by_wave(monthly) == [A_WAVE, 0, A_WAVE]
    assert len(provider_server.received) == 2 * A_WAVE
    client.force_login(lead)
    assert "Wave 2 was missed" in client.get(f"/audits/{monthly.slug}/collecting/").text
    assert recompute(monthly).card_json


def test_a_paused_run_holds_its_wave_until_the_last_day(
    monthly, provider_server, go_to, pass_a_minute
):
    provider_server.script = lambda asked: "no_credit" if asked.model == "vega-2" else None
    assert pass_a_minute() == [notices.OPENED, notices.PAUSED]
    asked = len(provider_server.received)
    go_to(4)
    assert pass_a_minute() == []
    go_to(5)
    assert pass_a_minute() == [notices.CLOSED]
    assert (answers_by_wave(monthly), len(provider_server.received)) == ([A_WAVE / 2, 0, 0], asked)
    assert conduct_record(monthly, 1)["conduct"]["collection"][1]["unanswered"] == A_WAVE / 2


def test_a_run_that_a_command_has_left_does_not_hold_the_schedule_up(
    monthly, lead, go_to, pass_a_minute
):
    first = monthly.wave_set.first()
    actions.start_run(first, requests=A_WAVE, likely_cost=20, actor=lead, on_site=False)
    assert pass_a_minute() == []
    go_to(30)
    assert pass_a_minute() == [notices.CLOSED, notices.OPENED, notices.CLOSED]
    assert answers_by_wave(monthly) == [0, A_WAVE, 0]


def test_an_outage_of_the_provider_is_waited_out(monthly, provider_server, go_to, pass_a_minute):
    provider_server.script = lambda asked: "server_error" if asked.model == "vega-2" else None
    assert pass_a_minute() == [notices.OPENED, notices.PAUSED]
    go_to(0.1)
    assert pass_a_minute() == []
    provider_server.script = lambda asked: None
    go_to(0.2)
    assert pass_a_minute() == [notices.CLOSED]
    assert answers_by_wave(monthly) == [A_WAVE, 0, 0]


@pytest.mark.parametrize("change", ["more requests", "the lead has left", "stopped"])
def test_nothing_is_sent_that_a_lead_has_not_accepted(monthly, provider_server, lead, change):
    if change == "more requests":
        rival = Additions(entities=[Entity(name="Draco Optics")])
        add_by_amendment(monthly, rival, reason="A new rival.", actor=lead)
        with pytest.raises(Refused, match="have grown"):
            schedule.accept_schedule(monthly, requests=A_WAVE, likely_cost=1000, actor=lead)
    elif change == "stopped":
        schedule.stop_schedule(monthly, actor=lead)
    else:
        Membership.objects.filter(user=lead).update(role="viewer")
    tasks.keep_schedules()
    collector.collect()
    assert provider_server.received == []
    assert actions.plan_of(monthly).scheduled_by is None
    assert not monthly.wave_set.exclude(opened_at=None).exists()
