"""Captures that arrive when an import has stored all its rows, and has not yet committed."""

from concurrent.futures import ThreadPoolExecutor, wait

import pytest
from django.db import connection
from django.test import Client

from panels.audits.models import Audit
from panels.fieldwork import holds, keys, participation, vendors
from panels.fieldwork.capture import Capture
from panels.fieldwork.validity import check_validity
from tests.panels.fieldwork.helpers import (
    ANSWER,
    auditor_of,
    consenting,
    observe,
    open_slot,
    screenshot,
)
from tests.panels.fieldwork.test_reserves_answers import correction_of
from tests.panels.observations.helpers import address, ids, imported, row

pytestmark = pytest.mark.django_db(transaction=True)
ON_SQLITE = connection.vendor == "sqlite"


def impatiently(work):
    """On a connection that fails where it would have to wait for a lock."""
    with connection.cursor() as cursor:
        cursor.execute("PRAGMA busy_timeout = 0" if ON_SQLITE else "SET lock_timeout = 1")
    try:
        return work()
    finally:
        connection.close()


@pytest.fixture
def during_an_import(frozen, monkeypatch):
    log, results = Audit.log, []

    def run(work):
        def work_then_log(audit, kind, **details):
            if kind == "observations.imported":
                with ThreadPoolExecutor(1) as other:
                    results.append(other.submit(impatiently, work))
            return log(audit, kind, **details)

        monkeypatch.setattr(Audit, "log", work_then_log)
        # Enough rows for the import to update the planner's statistics too.
        assert imported(frozen, [row(str(n)) for n in range(1_000)]) == (1_000, 0)
        return results.pop().result()

    return run


@pytest.mark.skipif(ON_SQLITE, reason="SQLite has one writer at a time")
def test_on_postgresql_no_way_of_capturing_waits(frozen, lead, during_an_import):
    auditor = auditor_of(frozen)
    cell = frozen.slots.filter(wave__number=1, panel="POPULATION", country="TR")
    vendors.make_entry_links(frozen, cell, actor=lead)
    entry = keys.entry_key(frozen.entry_links.get())

    def capture_in_each_way():
        taken = holds.take_slot(frozen, actor=auditor, country="US")
        seen = observe(frozen, slot=taken, screenshots=[screenshot()])
        check_validity(seen, "WRONG_PRODUCT", actor=auditor)
        invited = consenting(frozen, open_slot(frozen, country="EG"))
        for key in (invited, vendors.claim_slot(entry, "V1", "device")):
            participation.submit(key, Capture(answer=ANSWER))

    during_an_import(capture_in_each_way)
    assert frozen.observations.exclude(origin="import").count() == 3


def is_holding_someone_up():
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT 1 FROM pg_locks"
            " WHERE NOT granted AND pg_backend_pid() = ANY(pg_blocking_pids(pid))"
        )
        return cursor.fetchone() is not None


@pytest.mark.skipif(ON_SQLITE, reason="SQLite has one writer at a time")
def test_a_reserve_who_answers_during_the_import_of_a_correction_is_spare(
    frozen, lead, monkeypatch
):
    seen = observe(frozen)
    check_validity(seen, "INCOMPLETE_EVIDENCE", actor=lead)
    log, captures = Audit.log, []

    def reserve_answers():
        try:
            return observe(frozen, slot=seen.slot)
        finally:
            connection.close()

    def capture_then_log(audit, kind, **details):
        if kind == "observations.imported":
            captures.append(other.submit(reserve_answers))
            while wait(captures, 0.05).not_done and not is_holding_someone_up():
                pass
        return log(audit, kind, **details)

    monkeypatch.setattr(Audit, "log", capture_then_log)
    with ThreadPoolExecutor(1) as other:
        imported(frozen, [correction_of(seen)])
    assert (captures[0].result().invalid, ids(frozen, validity="valid")) == (
        "DUPLICATE",
        ["corrected"],
    )


@pytest.mark.skipif(not ON_SQLITE, reason="On PostgreSQL no capture waits")
def test_on_sqlite_a_capture_that_waits_too_long_is_told_to_retry(frozen, api, during_an_import):
    page = f"/take-part/?key={consenting(frozen)}"
    sent = {"prompt": frozen.prompt_set.get().pk, "rank": 0, "answer": ANSWER}
    auditor, number = api(auditor_of(frozen)), open_slot(frozen, country="TR").number

    def send_in_each_way():
        return [
            Client().post(page, sent),
            Client().post(page, sent, headers={"Accept": "application/json"}),
            auditor.post(address(frozen, f"slots/{number}/observations/"), sent),
        ]

    form, script, endpoint = during_an_import(send_in_each_way)
    assert {reply.status_code for reply in (form, script, endpoint)} == {503}
    assert "Send your answer again" in form.text
    assert f"{ANSWER}</textarea>" in form.text
    assert (script.json(), endpoint["Retry-After"]) == ({}, "30")
    assert [reply.status_code for reply in send_in_each_way()] == [302, 200, 201]
    assert frozen.observations.exclude(origin="import").count() == 2


@pytest.mark.skipif(not ON_SQLITE, reason="On PostgreSQL no capture waits")
def test_a_participant_keeps_their_text_when_sqlite_cannot_even_be_read(frozen):
    page = f"/take-part/?key={consenting(frozen)}"
    sent = {"prompt": frozen.prompt_set.get().pk, "rank": 0, "answer": ANSWER}
    with ThreadPoolExecutor(1) as other, connection.cursor() as cursor:
        other.submit(lambda: connection.ensure_connection()).result()
        cursor.execute("BEGIN EXCLUSIVE")
        reply = other.submit(impatiently, lambda: Client().post(page, sent)).result()
        cursor.execute("ROLLBACK")
    assert (reply.status_code, ANSWER in reply.text) == (503, True)
