"""Participants' pages as a browser without JavaScript uses them."""

import json
from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from django.utils import timezone
from rest_framework.test import APIClient

from panels.core.errors import Refused
from panels.fieldwork import keys, slots, vendors
from panels.fieldwork.erasure import erase_participant
from panels.fieldwork.models import Claim, Observation
from panels.fieldwork.private_links import revoke_link
from tests.panels.fieldwork.helpers import (
    ANSWER,
    close_first_wave,
    consenting,
    invited,
    observe,
    open_slot,
    screenshot,
)


@pytest.fixture
def phone():
    return Client(enforce_csrf_checks=True)


def page(key):
    return f"/take-part/?key={key}"


def send(phone, audit, key, answer=ANSWER, **fields):
    sent = {"prompt": audit.prompt_set.get().pk, "rank": 0, "answer": answer, **fields}
    return phone.post(page(key), sent, follow=True)


@pytest.fixture
def entry(frozen, lead):
    cell = frozen.slots.filter(wave__number=1, panel="POPULATION", country="TR")
    vendors.make_entry_links(frozen, cell, actor=lead)
    return frozen.entry_links.get()


def arrive(phone, entry, vendor_id):
    address = keys.entry_url(entry) + vendor_id
    phone.get(address)
    return phone.post(address, {"agree": "on"}, follow=True)


def test_a_participant_agrees_before_seeing_the_prompt_and_then_answers(frozen, phone):
    key = invited(frozen)
    assert "What does Example" not in phone.get(page(key)).text
    assert "What does Example" not in phone.post(page(key), follow=True).text
    assert "What does Example" in phone.post(page(key), {"agree": "on"}, follow=True).text
    done = send(
        phone, frozen, key, "\r\n one\r\ntwo ", screenshots=[screenshot(), screenshot("red")]
    )
    assert "This link has been used" in done.text
    seen = Observation.objects.get()
    assert (seen.text.answer, seen.evidence.count()) == ("\n one\ntwo ", 2)
    assert (seen.origin, seen.awaits_check) == ("participant", True)


def test_without_consent_nothing_is_stored_and_no_prompt_is_shown(frozen, phone):
    refused = send(phone, frozen, invited(frozen))
    assert "Agree to take part first" in refused.text
    assert "What does Example" not in refused.text
    assert not Observation.objects.exists()


def test_opening_a_link_changes_nothing_and_passes_it_to_nobody(
    frozen, entry, phone, django_assert_max_num_queries
):
    for address in (page(invited(frozen)), keys.entry_url(entry) + "V1"):
        with django_assert_max_num_queries(5) as queries:
            opened = phone.get(address)
        assert all(query["sql"].startswith("SELECT") for query in queries)
        assert (opened.status_code, opened["Referrer-Policy"]) == (200, "no-referrer")
        assert "no-store" in opened["Cache-Control"]


def test_a_key_is_in_no_log_and_no_ledger_entry(frozen, phone, caplog):
    key = consenting(frozen)
    with caplog.at_level("DEBUG", logger="django.request"):
        close_first_wave(frozen)
        assert phone.get(page(key)).status_code == 409
    assert "/take-part/" in caplog.text
    assert key[-32:] not in caplog.text + str(list(frozen.ledger.entries.values()))


def test_a_second_tab_makes_no_duplicate(frozen, phone):
    key = consenting(frozen)
    send(phone, frozen, key)
    assert "Thank you" in send(phone, frozen, key).text
    different = send(phone, frozen, key, "Another answer").text
    assert "The first one stands" in different
    assert "Another answer" in different
    assert ANSWER not in different
    assert Observation.objects.count() == 1


def test_a_refused_file_keeps_the_typed_answer(frozen, phone):
    fake = SimpleUploadedFile("screen.png", b"MZ", "image/png")
    refused = send(phone, frozen, consenting(frozen), "<b>Typed</b>", screenshots=[fake]).text
    assert "is not a whole PNG" in refused
    assert "&lt;b&gt;Typed&lt;/b&gt;</textarea>" in refused


def test_the_time_is_read_in_the_participants_zone(frozen, phone):
    now = timezone.now().replace(second=0, microsecond=0)
    local = f"{now + timedelta(hours=9):%Y-%m-%dT%H:%M}+09:00"
    send(phone, frozen, consenting(frozen), observed_at=local)
    assert Observation.objects.get().observed_at == now


@pytest.mark.parametrize(
    ("event", "message"),
    [
        (lambda slot, lead: close_first_wave(slot.audit), "wave has closed"),
        (lambda slot, lead: revoke_link(slot, 0, actor=lead), "was revoked"),
        (lambda slot, lead: slots.replace_for_non_response(slot, 0, actor=lead), "someone else"),
        (
            lambda slot, lead: erase_participant(
                slot.assignments.get(rank=0).participant, actor=lead
            ),
            "was revoked",
        ),
    ],
)
def test_a_link_that_no_longer_works_says_why(frozen, lead, phone, event, message):
    slot = open_slot(frozen)
    key = consenting(frozen, slot)
    event(slot, lead)
    assert message in phone.get(page(key)).text
    refused = send(phone, frozen, key).text
    assert message in refused
    assert ANSWER in refused
    assert not Observation.objects.exists()


def test_a_mistyped_link_is_not_known(frozen, entry, phone):
    key = invited(frozen)
    for wrong in ("", key[:-1], key.replace("-0-", "-1-"), f"9{key}", keys.entry_key(entry)):
        assert "not known" in phone.get(page(wrong)).text


def test_a_reserves_link_works_once_they_are_called(frozen, lead, phone):
    slot = open_slot(frozen)
    key = invited(frozen, slot, rank=1)
    assert "reserve’s place" in phone.get(page(key)).text
    slots.replace_for_non_response(slot, 0, actor=lead)
    assert "I agree" in phone.get(page(key)).text


def test_arrivals_claim_slots_in_order_until_the_cell_is_full(entry):
    pages = [arrive(Client(), entry, f"V{n}").text for n in range(4)]
    numbers = list(Claim.objects.order_by("pk").values_list("assignment__slot__number", flat=True))
    assert numbers == list(range(numbers[0], numbers[0] + 3))
    assert "all the people it needs" in pages[-1]


def test_an_id_finds_its_place_again_only_in_the_same_browser(entry, phone):
    first = arrive(phone, entry, "V1").redirect_chain
    assert arrive(phone, entry, "V1").redirect_chain == first
    assert "already taken part" in arrive(Client(), entry, "V1").text
    assert Claim.objects.count() == 1


def test_an_entry_link_needs_the_vendors_id(entry, phone):
    for vendor_id in ["", "{{%PID%}}", "x" * 101]:
        assert "lacks your participant id" in arrive(phone, entry, vendor_id).text


def test_a_finisher_gets_the_code_that_the_lead_exports(frozen, entry, lead, api):
    visitor = APIClient(headers={"Link-Key": keys.entry_key(entry)})
    assert visitor.get("/api/v1/arrivals/").json()["language"] == "tr"
    key = visitor.post("/api/v1/arrivals/", {"vendor_id": "V1", "device": "d" * 16}).json()["key"]
    visitor = APIClient(headers={"Link-Key": key})
    before = visitor.get("/api/v1/participation/").json()
    assert (len(before["prompts"]), before["completion_code"]) == (1, "")
    assert visitor.post("/api/v1/participation/answers/", {"answer": ANSWER}).status_code == 201
    code = visitor.get("/api/v1/participation/").json()["completion_code"]

    counts = api(lead).get(f"/api/v1/audits/{frozen.slug}/participant-counts/export/json/")
    person = Observation.objects.get().participant
    assert len(code) == 10
    assert json.loads(b"".join(counts.streaming_content)) == [
        {
            "participant": person.pseudonym,
            "contact": "",
            "vendor_id": "V1",
            "sent": 1,
            "valid": 1,
            "completion_code": code,
        }
    ]
    erase_participant(person, actor=lead)
    assert not Claim.objects.exists()


def test_a_revoked_entry_link_lets_nobody_else_in(frozen, entry, lead, api, phone):
    place = arrive(phone, entry, "V1").redirect_chain[-1][0]
    links = f"/api/v1/audits/{frozen.slug}/entry-links/"
    assert api(lead).get(links).json()["results"][0]["url"] == keys.entry_url(entry)
    phone.force_login(lead)
    file = phone.get(f"/audits/{frozen.slug}/entry-links.json").getvalue()
    assert [row["link"] for row in json.loads(file)] == [keys.entry_url(entry)]
    assert api(lead).delete(f"{links}{entry.pk}/").status_code == 204
    assert "was revoked" in arrive(Client(), entry, "V2").text
    assert "What does Example" in phone.get(place).text


def test_an_auditors_answer_is_never_stored_as_an_arrivals(frozen, entry):
    key = vendors.claim_slot(keys.entry_key(entry), "V1", "one")
    slot = keys.person_with(key).slot
    with pytest.raises(Refused, match="Take another one"):
        observe(frozen, slot=slot)

    frozen.slots.filter(pk=slot.pk).update(held_until=timezone.now() - timedelta(seconds=1))
    assert observe(frozen, slot=slot) == observe(frozen, slot=slot)
    assert Observation.objects.get().participant != Claim.objects.get().participant
