"""Eight clients at once, on whichever database the tests use."""

from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from threading import Barrier, Event
from time import sleep

import pytest
from django.core.files.storage import FileSystemStorage, default_storage
from django.core.files.uploadedfile import InMemoryUploadedFile
from django.db import connection

from geo1000.lifecycle.erasure.actions import erase
from panels.core.errors import Refused
from panels.fieldwork import evidence, keys, vendors
from panels.fieldwork.models import Claim, Evidence
from panels.method.digests import first_broken
from tests.factories import make_frozen
from tests.panels.fieldwork.helpers import (
    auditor_of,
    close_first_wave,
    observe,
    picture,
    screenshot,
)

CLIENTS = 8
pytestmark = pytest.mark.django_db(transaction=True)


def at_once(work):
    start = Barrier(CLIENTS)

    def run(client):
        try:
            start.wait()
            return work(client)
        finally:
            connection.close()

    with ThreadPoolExecutor(CLIENTS) as pool:
        return list(pool.map(run, range(CLIENTS)))


def post(client, audit, number):
    sent = {"answer": f"Answer {number}", "screenshots": [screenshot("teal")]}
    return client.post(
        f"/api/v1/audits/{audit.slug}/slots/{number}/observations/", sent, "multipart"
    )


def numbers_of(audit):
    return sorted(audit.slots.filter(wave__number=1).values_list("number", flat=True))


def test_submitting_and_retrying_loses_and_doubles_nothing(frozen, api):
    auditor, numbers = auditor_of(frozen), numbers_of(frozen)

    def send_all(client):
        order = numbers if client % 2 else numbers[::-1]
        return [post(api(auditor), frozen, number).status_code for number in order]

    statuses = [status for sent in at_once(send_all) for status in sent]
    assert sorted(statuses) == [200] * len(numbers) * (CLIENTS - 1) + [201] * len(numbers)
    stored = frozen.observations.order_by("code").values_list("slot__number", "text__answer")
    assert list(stored) == [(number, f"Answer {number}") for number in numbers]
    assert frozen.participants.count() == 3 * len(numbers)
    entries = frozen.ledger.entries.order_by("sequence")
    assert entries.filter(kind="observation.recorded").count() == len(numbers)
    assert first_broken(entry.link for entry in entries) is None
    folder, name = Evidence.objects.first().path.rsplit("/", 1)
    assert default_storage.listdir(folder)[1] == [name]


def test_each_capture_falls_wholly_before_or_after_a_close(lead, api):
    audit = make_frozen(lead, people_per_wave=40)
    auditor, numbers = auditor_of(audit), numbers_of(audit)

    def work(client):
        statuses = []
        for number in numbers[client::CLIENTS]:
            statuses.append(post(api(auditor), audit, number).status_code)
            if client == 0 and len(statuses) == 1:
                close_first_wave(audit)
        return statuses

    statuses = [status for sent in at_once(work) for status in sent]
    assert set(statuses) == {201, 409}
    assert audit.observations.count() == statuses.count(201)
    assert audit.ledger.entries.latest("sequence").kind == "wave.closed"


def test_arrivals_get_a_slot_each_and_an_id_gets_one(frozen, lead):
    cell = frozen.slots.filter(wave__number=1, panel="POPULATION", country="US")
    vendors.make_entry_links(frozen, cell, actor=lead)
    key = keys.entry_key(frozen.entry_links.get())

    def arrive(client):
        with suppress(Refused):
            vendors.claim_slot(key, f"V{client // 2}", f"device {client}")

    at_once(arrive)
    claimed = Claim.objects.order_by("pk").values_list("assignment__slot", flat=True)
    assert list(claimed) == [slot.pk for slot in cell.order_by("number")[: CLIENTS // 2]]


@pytest.mark.skipif(connection.vendor == "sqlite", reason="SQLite has one writer at a time")
def test_a_file_being_stored_holds_up_an_erasure_but_no_other_capture(frozen, lead, monkeypatch):
    leaving = observe(frozen, screenshots=[screenshot()]).participant
    slow, quick = frozen.slots.filter(wave__number=1, state="open")[:2]
    storing, may_finish, store = Event(), Event(), evidence.store

    def store_slowly(link, file):
        store(link, file)
        storing.set()
        may_finish.wait(30)

    def apart(action, *arguments, **options):
        try:
            return action(*arguments, **options)
        finally:
            connection.close()

    monkeypatch.setattr(evidence, "store", store_slowly)
    with ThreadPoolExecutor(2) as pool:
        capture = pool.submit(apart, observe, frozen, slot=slow, screenshots=[screenshot()])
        assert storing.wait(30)
        observe(frozen, slot=quick)
        assert not capture.done()
        erasure = pool.submit(apart, erase, leaving, actor=lead)
        wait([erasure], timeout=0.3)
        may_finish.set()
    erasure.result()
    assert default_storage.exists(capture.result().evidence.get().path)


def slowly(work):
    def run(*arguments):
        done = work(*arguments)
        sleep(0.6)
        return done

    return run


@pytest.mark.skipif(connection.vendor == "sqlite", reason="SQLite has one writer at a time")
def test_one_screenshot_sent_for_many_slots_at_once_is_stored_for_each(frozen, api, monkeypatch):
    auditor, numbers = auditor_of(frozen), numbers_of(frozen)
    # A slow disk, so that the second arrives while the first is writing, and the rest together.
    monkeypatch.setattr(InMemoryUploadedFile, "chunks", slowly(InMemoryUploadedFile.chunks))
    monkeypatch.setattr(FileSystemStorage, "delete", slowly(FileSystemStorage.delete))

    def send(client):
        sleep(min(client, 2.5) * 0.3)
        return post(api(auditor), frozen, numbers[client]).status_code

    assert at_once(send) == [201] * CLIENTS
    [path] = {link.path for link in Evidence.objects.all()}
    with default_storage.open(path) as file:
        assert file.read() == picture("teal")
