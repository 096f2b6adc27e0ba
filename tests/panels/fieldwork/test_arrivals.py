"""A vendor's participants who are idle, late, erased or replaced."""

import re

import pytest
from django.db import IntegrityError, transaction
from django.urls import reverse
from django.utils import timezone
from rest_framework.test import APIClient

from geo1000.lifecycle.erasure.actions import erase, find_participants
from panels.core.errors import Refused
from panels.fieldwork import slots
from panels.fieldwork.people import Person, name_people
from panels.fieldwork.private_links import revoke_link
from panels.fieldwork.validity import check_validity
from tests.panels.fieldwork.arriving import Arrival, an_hour_passes, counts, entry_link
from tests.panels.fieldwork.helpers import (
    close_first_wave,
    frozen_with_two_prompts,
    open_slot,
    screenshot,
)

STORED = "Everything you sent is stored"


@pytest.fixture
def entry(frozen):
    return entry_link(frozen)


@pytest.fixture
def changed_hands(frozen, entry):
    """The first arrival went idle in a full cell, and the last took their slot."""
    idle, *_busy = (Arrival(entry, vendor_id) for vendor_id in ("ALICE", "V2", "V3"))
    theirs = frozen.slots.filter(assignments__participant=known_as(frozen, "ALICE"))
    theirs.update(held_until=timezone.now())
    return idle, Arrival(entry, "BOB")


def known_as(audit, vendor_id):
    [participant] = find_participants(audit, vendor_id)
    return participant


def code_on(page):
    return re.search(r"<code>(\w+)</code>", page.text)[1]


def test_erasing_an_idle_arrival_leaves_the_one_who_took_their_slot(
    frozen, lead, client, changed_hands
):
    alice, bob = changed_hands
    code = code_on(bob.answer("Bob’s answer", screenshots=[screenshot()]))
    leaving = known_as(frozen, "ALICE")
    erase(leaving, actor=lead)

    seen = frozen.observations.get()
    assert (seen.participant.erased_at, seen.evidence.count()) == (None, 1)
    assert (seen.text.answer, seen.slot.turn) == ("Bob’s answer", 0)
    assert code_on(bob.come_back()) == code == counts(frozen)["BOB"]["completion_code"]
    assert alice.answer().status_code == 410


def test_an_erasure_confirmed_after_the_slot_changed_hands_reaches_nobody_else(frozen, entry, lead):
    Arrival(entry, "ALICE")
    leaving = known_as(frozen, "ALICE")
    an_hour_passes(frozen)
    for vendor_id in ("V2", "V3", "V4"):
        Arrival(entry, vendor_id).answer()
    erase(leaving, actor=lead)
    assert frozen.observations.exclude(text=None).count() == 3


def test_the_confirmation_shows_whose_data_goes(frozen, lead, client, changed_hands):
    changed_hands[1].answer(screenshots=[screenshot()])
    client.force_login(lead)
    for vendor_id, other, count in [("ALICE", "BOB", 0), ("BOB", "ALICE", 1)]:
        key = known_as(frozen, vendor_id).pk
        page = client.get(reverse("lifecycle:erase", args=[frozen.slug, key])).text
        assert (vendor_id in page, other in page) == (True, False)
        assert f"Answers</dt><dd>{count}" in page
        assert f"Screenshots</dt><dd>{count}" in page


def test_an_idle_arrival_keeps_their_slot_while_another_is_free(frozen, entry):
    idle = Arrival(entry, "V1")
    an_hour_passes(frozen)
    Arrival(entry, "V2").answer("Second")
    assert STORED in idle.answer("First").text
    in_order = frozen.observations.order_by("slot__number")
    assert [seen.text.answer for seen in in_order] == ["First", "Second"]


def test_a_late_answer_gets_a_slot_that_has_come_free(frozen, changed_hands):
    alice, bob = changed_hands
    bob.answer("On time")
    refused = alice.answer("Late").text
    assert "all the people it needs" in refused
    assert "Late" in refused

    an_hour_passes(frozen)
    for _again in range(2):
        assert STORED in alice.answer("Late").text
    seen = frozen.observations.get(text__answer="Late")
    assert seen.participant == known_as(frozen, "ALICE")
    assert len({seen.slot_id for seen in frozen.observations.all()}) == 2
    assert code_on(alice.come_back()) == counts(frozen)["ALICE"]["completion_code"]


def test_a_displaced_arrival_takes_a_slot_by_agreeing_and_not_by_looking(frozen, changed_hands):
    alice, _bob = changed_hands
    draft = re.search('data-draft="[^"]+"', alice.page.text)[0]
    an_hour_passes(frozen)
    entries = frozen.ledger.entries.count()
    assert "went to someone else" in alice.come_back().text
    app = APIClient(headers={"Link-Key": alice.link.partition("key=")[2]})
    assert app.get("/api/v1/participation/").data["prompts"] == []
    assert frozen.ledger.entries.count() == entries

    assert len(app.post("/api/v1/participation/").data["prompts"]) == 1
    assert draft in alice.come_back().text


def test_a_displaced_arrival_is_not_named_for_a_second_weighted_place(frozen, lead, changed_hands):
    other = open_slot(frozen, panel="POPULATION", country="US")
    with pytest.raises(Refused, match="N21"):
        name_people(other, [Person(known_as(frozen, "ALICE").pseudonym)], actor=lead)


def test_a_revoked_link_takes_no_other_slot(frozen, entry, lead):
    arrival = Arrival(entry, "V1")
    revoke_link(frozen.slots.exclude(held_until=None).get(), 0, actor=lead)
    assert arrival.answer().status_code == 410


@pytest.mark.parametrize("again", ["V1", "v1"])
@pytest.mark.parametrize("erased", [False, True])
def test_an_id_enters_once_in_any_case_even_after_an_erasure(frozen, entry, lead, again, erased):
    Arrival(entry, "V1").answer()
    if erased:
        erase(known_as(frozen, "V1"), actor=lead)
    assert "already taken part" in Arrival(entry, again).page.text
    assert frozen.slots.exclude(held_until=None).count() == 1


def test_erasing_an_arrival_who_sent_nothing_frees_their_slot(frozen, entry, lead):
    Arrival(entry, "V1")
    erase(known_as(frozen, "v1"), actor=lead)
    for vendor_id in ("V2", "V3", "V4"):
        assert STORED in Arrival(entry, vendor_id).answer().text
    assert not frozen.slots.filter(turn__gt=0).exists()


def test_the_database_keeps_an_arrival_who_answered_in_their_place(frozen, entry):
    Arrival(entry, "V1").answer()
    friend = frozen.participants.create(pseudonym="friend")
    with pytest.raises(IntegrityError), transaction.atomic():
        known_as(frozen, "V1").assignments.update(participant=friend)


@pytest.mark.parametrize(
    "event",
    [
        lambda audit, lead, api: close_first_wave(audit),
        lambda audit, lead, api: check_validity(audit.observations.get(), "DUPLICATE", actor=lead),
        lambda audit, lead, api: api(lead).delete(
            f"/api/v1/audits/{audit.slug}/entry-links/{audit.entry_links.get().pk}/"
        ),
    ],
    ids=["the wave closed", "a reserve was called", "the entry link was revoked"],
)
def test_a_finisher_gets_their_code_again(frozen, entry, lead, api, event):
    arrival = Arrival(entry, "V1")
    code = code_on(arrival.answer())
    event(frozen, lead, api)
    assert code in arrival.come_back().text
    assert counts(frozen)["V1"]["completion_code"] == code


def test_only_finishers_have_a_code_in_the_counts(lead):
    audit = frozen_with_two_prompts(lead)
    entry = entry_link(audit)
    Arrival(entry, "stopped").answer()
    assert counts(audit)["stopped"]["completion_code"] == ""

    slots.replace_for_non_response(audit.slots.get(state="started"), 0, actor=lead)
    reserve = Arrival(entry, "reserve")
    reserve.answer()
    code = code_on(reserve.answer(prompt=1))
    rows = {
        name: (r["sent"], r["valid"], r["completion_code"]) for name, r in counts(audit).items()
    }
    assert rows == {"stopped": (1, 1, ""), "reserve": (2, 2, code)}
