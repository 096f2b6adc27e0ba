"""Runs against a loopback provider, in the test's own thread."""

import json
from collections import Counter
from datetime import timedelta

import pytest
from django.utils import timezone

from geo1000.lifecycle.amendments.additions import extend
from geo1000.lifecycle.erasure.actions import start_erasing_answer
from geo1000.operations.integrity import faults
from geo1000.results.recompute import recompute
from panels.audits.design.versions import amending
from panels.audits.models import Entity
from panels.audits.questions.additions import Additions
from panels.collecting.connections.actions import save_connection
from panels.collecting.models import Collector, Connection, PendingRequest, RawReply, Receipt
from panels.collecting.runs import actions, closing, pacing
from panels.collecting.runs.answers import Answers
from panels.collecting.runs.flight import Flight
from panels.collecting.runs.presence import Presence
from panels.collecting.runs.reporting import collection_record
from panels.collecting.runs.turns import Shift
from panels.core.database.guards import drop_guards, install_guards
from panels.core.errors import Refused
from tests.panels.collecting.runs.helpers import PRICED, connected, finish, resume, start
from tests.providers.shapes import Sent, answer

pytestmark = pytest.mark.usefixtures("hasty")
ONE = {"products": ["Orion AI"]}
AT_THE_LIMIT = 1  # US dollars for a reply, if the connection is PRICED
LONGEST = answer("compatible", "orion-1", "Long.") | {"usage": {"completion_tokens": 1000}}


def test_each_planned_answer_is_asked_once_stored_and_sealed(lead, provider_server):
    server = provider_server
    server.links, server.served_model, server.delay = ["https://example.org/a"], "orion-1b", 0.02
    audit = connected(lead, server, concurrency=3, **PRICED)
    server.play("refused", "cut")
    run = start(audit)
    assert server.received == []
    progress = finish(run)

    assert Counter(asked.wording for asked in server.received) == {
        f"{wording} ({tag})": 4
        for wording in (
            "What does Example Instruments do?",
            "What does Example Instruments charge?",
        )
        for tag in ("en", "tr")
    }
    assert server.peak == 6  # The two products side by side, each within its own limit.
    answers = audit.observations.all()
    assert set(answers.values_list("origin", "model_label", "awaits_judges")) == {
        ("api", "orion-1b", True)
    }
    receipt = Receipt.objects.filter(state="answered").first()
    assert receipt.observation.text.links == ["https://example.org/a"]
    assert json.loads(receipt.raw.body)["model"] == "orion-1b"
    assert receipt.cost == pytest.approx(receipt.output_tokens / 1000)
    assert receipt.milliseconds >= 20
    assert progress.cost == pytest.approx(sum(Receipt.objects.values_list("cost", flat=True)))
    assert (progress.standing, progress.answered, answers.count()) == ("done", 16, 16)
    assert not PendingRequest.objects.exists()
    assert not Collector.objects.exists()

    conduct = json.loads(recompute(audit).card_json)["record"]["conduct"]
    assert run.wave.closed_at
    assert conduct["early_closes"] == []
    totals = sum(
        (Counter({**row, "product": 0, "wave": 0}) for row in conduct["collection"]), Counter()
    )
    assert totals == {"requests": 16, "answers": 16, "refusals": 1, "token_cuts": 1}
    assert list(faults()) == []


def test_the_order_is_shuffled_and_the_same_for_each_product(lead, provider_server):
    run = start(connected(lead, provider_server, design={"repeats": 5}))
    first, second = (
        list(lane.pending.order_by("position").values_list("subject", flat=True))
        for lane in run.lanes.all()
    )
    assert first == second != sorted(first)
    assert len({subject.rpartition(" ")[0] for subject in first[:5]}) > 1


def test_a_raw_reply_goes_with_its_answer_and_a_changed_one_is_found(
    lead, provider_server, run_jobs
):
    audit = connected(lead, provider_server, design=ONE)
    finish(start(audit))
    erased, altered, *_ = audit.observations.order_by("pk")
    start_erasing_answer(erased, actor=lead)
    run_jobs()
    assert not RawReply.objects.filter(receipt__observation=erased).exists()
    assert list(faults()) == []
    drop_guards()
    RawReply.objects.filter(receipt__observation=altered).update(body="{}")
    altered.receipts.update(repeated=3)
    install_guards()
    raw, receipt = faults()
    assert f"A raw reply of observation '{altered.code}' is missing or altered." in raw
    assert "The receipt with id" in receipt


def test_what_brought_no_output_is_asked_again_and_counted(lead, provider_server):
    audit = connected(lead, provider_server, design=ONE, concurrency=1)
    provider_server.play("rate_limit", None, "server_error", None, "drop", None, "malformed")
    [lane] = finish(start(audit)).lanes
    assert lane.lane.failures == {"rate_limit": 1, "transient": 2, "unusable": 1}
    [record] = collection_record(audit, 1)
    assert (record["requests"], record["answers"], record["repeated"]) == (12, 8, 4)
    assert set(audit.observations.values_list("outcome", "text__answer")) == {
        ("", "It makes telescopes.")
    }


@pytest.mark.parametrize("counts", [{}, {"usage": None}], ids=["counted", "uncounted"])
def test_output_that_cannot_be_stored_is_not_asked_again_and_stays_missing(
    lead, provider_server, counts
):
    audit = connected(lead, provider_server, design=ONE)
    provider_server.play(Sent(answer("compatible", "orion-1", "long " * 50_000) | counts))
    progress = finish(run := start(audit))
    assert (len(provider_server.received), audit.observations.count()) == (8, 7)
    assert [cause for *_, cause in progress.unanswered] == ["Unusable reply"]
    assert (bool(run.wave.closed_at), run.wave.early_close_reason) == (True, "")
    assert collection_record(audit, 1)[0]["unanswered"] == 1


def test_a_question_that_keeps_failing_holds_the_wave_and_at_last_ends(lead, provider_server):
    audit = connected(lead, provider_server, design=ONE | {"repeats": 1})
    provider_server.script = lambda asked: (
        "server_error" if "charge? (tr)" in asked.wording else None
    )
    progress = finish(run := start(audit))
    assert (progress.standing, progress.answered, run.wave.is_open) == ("incomplete", 3, True)
    assert len(provider_server.received) == 3 + pacing.TRIES
    assert resume(run).standing == "incomplete"
    assert (resume(run).standing, run.wave.is_open) == ("done", False)
    with pytest.raises(Refused, match="nothing left"):
        resume(run)


@pytest.mark.parametrize(
    ("scene", "cause"),
    [
        ("no_credit", "no_credit"),
        ("bad_key", "bad_key"),
        ("retired_model", "retired_model"),
        ("redirect", "rejected"),
        ("server_error", "failing"),
        ("rate_limit", "rate_limited"),
    ],
)
def test_a_connection_pauses_alone_and_the_team_is_told(
    lead, provider_server, settings, mailoutbox, run_jobs, monkeypatch, scene, cause
):
    settings.EMAIL_URL, provider_server.retry_after = "smtp://mail.example.org", 0.001
    monkeypatch.setattr(pacing, "LONGEST_WAIT", timedelta(milliseconds=5))
    audit = connected(lead, provider_server, concurrency=2)
    provider_server.script = lambda asked: scene if asked.model == "vega-2" else None
    run = start(audit)
    first, second = finish(run).lanes
    assert (first.standing, second.pause, second.lane.answered) == ("done", cause, 0)
    assert run.wave.is_open
    run_jobs()
    [told] = mailoutbox
    assert f"Vega Chat: {second.lane.get_pause_display()}" in told.body

    provider_server.script = lambda asked: None
    assert (resume(run).answered, run.wave.is_open) == (16, False)


def test_a_missing_key_pauses_before_anything_is_sent(lead, provider_server, monkeypatch):
    audit = connected(lead, provider_server, design=ONE)
    Connection.objects.update(key_variable="ORION_KEY", key_given_at=None)
    [lane] = finish(run := start(audit)).lanes
    assert (lane.pause, provider_server.received) == ("bad_key", [])
    assert "ORION_KEY" in lane.last_failure
    monkeypatch.setenv("ORION_KEY", "sk-from-the-environment")
    assert resume(run).answered == 8


def test_the_cap_holds_and_is_nearly_used_up(lead, provider_server):
    audit = connected(lead, provider_server, design={"repeats": 10}, **PRICED)
    each = finish(start(audit)).cost / 80
    actions.set_cap(audit, cap := each * 50.5, actor=lead)
    progress = finish(run := start(audit, 2))
    assert [lane.pause for lane in progress.lanes] == ["cap", "cap"]
    assert cap - AT_THE_LIMIT < progress.cost <= cap
    actions.set_cap(audit, None, actor=lead)
    assert resume(run).answered == 80


@pytest.mark.parametrize(("cheap", "then"), [(5, Sent(LONGEST)), (1, "drop")])
def test_the_cap_holds_when_cheap_replies_are_followed_by_dear_ones(
    lead, provider_server, cheap, then
):
    audit = connected(lead, provider_server, design=ONE, **PRICED)
    actions.set_cap(audit, 1.7, actor=lead)
    provider_server.play(*[None] * cheap, *[then] * 7)
    [lane] = finish(start(audit)).lanes
    assert (lane.pause, lane.lane.answered) == ("cap", cheap)
    assert cheap * 0.15 + (len(provider_server.received) - cheap) * AT_THE_LIMIT <= 1.7


def test_two_collectors_share_the_limits_and_take_over_from_the_dead(lead, provider_server):
    audit = connected(lead, provider_server, design=ONE | {"repeats": 5}, concurrency=4, **PRICED)
    run = start(audit)
    one, other = (Shift(run, presence) for presence in (Presence(None), Presence(None)))
    sent = one.take_turn()
    assert (len(sent), len(other.take_turn()), one.take_turn()) == (2, 2, [])

    # Its silence is all that another machine shows of its end.
    long_ago = timezone.now() - timedelta(minutes=1)
    Collector.objects.filter(pk=one.presence.row.pk).update(machine="far", heard_at=long_ago)
    other.presence = presence = Presence(None)
    Collector.objects.filter(pk__lt=presence.row.pk).exclude(machine="far").delete()
    other.flying.clear()
    again = other.take_turn()
    assert len(again) == 4
    assert {one.pending for one in sent} <= {one.pending for one in again}
    lane = run.lanes.get()
    assert lane.failures == {"lost": 4}
    assert lane.unseen_cost == pytest.approx(4 * sent[0].reserved)

    # It was alive after all, and both get a reply to the same two requests.
    flight = Flight()
    for shift, sendings in ((one, sent), (other, again)):
        flight.send(sendings)
        while len(shift.landed) < len(sendings):
            shift.landed += flight.landed(5)
    flight.close()
    actions.pause_run(run, actor=lead)
    assert one.take_turn() == other.take_turn() == []
    assert audit.observations.count() == 4
    assert resume(run).answered == audit.observations.count() == 20


def test_requests_in_flight_count_against_the_cap(lead, provider_server):
    audit = connected(lead, provider_server, design=ONE, **PRICED)
    actions.set_cap(audit, 3.5, actor=lead)
    run = start(audit)
    run.lanes.update(answered=1, dearest=0.01)
    one, other = (Shift(run, presence) for presence in (Presence(None), Presence(None)))
    assert len(one.take_turn() + other.take_turn()) == 3
    assert run.lanes.get().pause == ""


def test_an_amendment_during_a_run_waits_for_the_next_wave(lead, provider_server):
    audit = connected(lead, provider_server, design=ONE)
    run = start(audit)
    with amending(audit, "A rival matters now.", actor=lead) as amendment:
        extend(amendment, Additions(entities=[Entity(name="Draco Optics", role="rival")]))
    connection = Connection.objects.get()
    connection.choice.model = "orion-2"
    save_connection(connection, connection.choice, actor=lead, reason="It is retired.")
    assert (finish(run).answered, bool(run.wave.closed_at)) == (8, True)
    assert {asked.model for asked in provider_server.received} == {"orion-1"}
    assert finish(start(audit, 2)).answered > 8
    assert provider_server.received[-1].model == "orion-2"


def test_closing_a_wave_ends_its_requests(lead, provider_server):
    audit = connected(lead, provider_server, design=ONE, concurrency=2)
    shift = Shift(run := start(audit), Presence(None))
    flight = Flight()
    flight.send(shift.take_turn())
    closing.close_wave(run.wave, actor=lead, reason="Enough.")
    while len(shift.landed) < 2:
        shift.landed += flight.landed(5)
    flight.close()
    assert shift.take_turn() == []
    [lane] = finish(run).lanes
    assert (lane.standing, lane.ended, audit.observations.count()) == ("done", 8, 0)


def test_what_a_dead_collector_held_does_not_block_the_next_wave(lead, provider_server):
    audit = connected(lead, provider_server, design=ONE, concurrency=2)
    shift = Shift(run := start(audit), Presence(None))
    assert len(shift.take_turn()) == 2
    shift.presence.leave()
    closing.close_wave(run.wave, actor=lead, reason="Enough.")
    assert finish(start(audit, 2)).answered == 8
    assert set(run.lanes.get().pending.values_list("state", flat=True)) == {"ended"}


def test_a_fault_of_the_site_stops_the_spending(lead, provider_server, monkeypatch, caplog):
    audit = connected(lead, provider_server, design=ONE, concurrency=2)
    with monkeypatch.context() as broken:
        broken.setattr(Answers, "store", lambda *_: 1 / 0)
        [lane] = finish(run := start(audit)).lanes
    assert (lane.pause, len(provider_server.received)) == ("fault", 2)
    assert "ZeroDivisionError" in caplog.text
    assert resume(run).answered == 8
