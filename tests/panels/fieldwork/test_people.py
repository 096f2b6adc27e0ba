"""A lead's own participants: naming them, their links, and who else may answer for them."""

import pytest
from django.db import transaction
from django.test import Client
from django.urls import reverse

from geo1000.lifecycle.erasure.actions import erase
from geo1000.lifecycle.erasure.erasure_log import brought_back
from panels.audits.models import Role
from panels.core.errors import Refused
from panels.fieldwork import holds, keys
from panels.fieldwork.capture import Capture
from panels.fieldwork.models import Contact
from panels.fieldwork.participation import submit
from panels.fieldwork.people import Person, name_people
from panels.fieldwork.private_links import revoke_link
from tests.factories import make_member
from tests.pages import hidden_fields
from tests.panels.fieldwork.helpers import (
    ANSWER,
    auditor_of,
    consenting,
    frozen_with_two_prompts,
    invited,
    observe,
    open_slot,
)
from tests.panels.observations.helpers import address, imported, row

LINE = [Person("A", "a@example.org"), Person("B", "b@example.org"), Person("C")]


@pytest.fixture
def slot(frozen):
    return open_slot(frozen)


@pytest.fixture
def office(client, lead):
    client.force_login(lead)
    return client


def page_of(slot, name, *rank):
    return reverse(f"fieldwork:{name}", args=[slot.audit.slug, slot.number, *rank])


def as_shown(page):
    """The form as a browser would send it untouched."""
    return hidden_fields(page) | {one.html_name: one.value() or "" for one in page.context["form"]}


def links(slot):
    return {str(place): keys.private_key(place) for place in slot.assignments.all()}


def holder(key):
    try:
        return str(keys.person_with(key))
    except Refused:
        return None


def contacts():
    return dict(Contact.objects.values_list("participant__pseudonym", "details"))


def test_a_link_outlasts_changes_of_pseudonym(frozen, slot, office):
    key, page = consenting(frozen, slot), page_of(slot, "people")
    for pseudonym in ("P-17", "P-18"):
        office.post(page, as_shown(office.get(page)) | {"row-0-pseudonym": pseudonym})
        assert Client().get(f"/take-part/?key={key}").status_code == 200
    assert links(slot)["P-18"] == key
    assert str(submit(key, Capture(answer=ANSWER)).observation.participant) == "P-18"


@pytest.mark.parametrize(
    ("line", "holders", "details"),
    [
        ([Person("Z")], ["Z", "B", "C"], {"Z": "a", "B": "b"}),
        ([Person("C"), Person("A"), Person("B")], ["A", "B", "C"], {"A": "a", "B": "b"}),
        ([Person("B"), Person("C"), Person("D")], [None, "B", "C"], {"B": "b"}),
        ([Person("Z", "z@example.org")], [None, "B", "C"], {"Z": "z", "B": "b"}),
        ([Person("A", "b@example.org"), Person("B", "")], ["A", "B", "C"], {"A": "b"}),
    ],
    ids=["renamed", "reordered", "one left", "another person", "other details"],
)
def test_links_and_contact_details_follow_their_people(slot, lead, line, holders, details):
    name_people(slot, LINE, actor=lead)
    sent = links(slot)
    name_people(slot, line, actor=lead)
    assert [holder(sent[name]) for name in "ABC"] == holders
    assert contacts() == {name: f"{start}@example.org" for name, start in details.items()}


def test_an_erased_persons_link_does_not_pass_to_the_next(frozen, slot, lead):
    name_people(slot, LINE, actor=lead)
    sent = links(slot)
    erase(frozen.participants.get(pseudonym="A"), actor=lead)
    name_people(slot, [Person("Z")], actor=lead)
    assert holder(sent["A"]) is None


def test_saving_the_untouched_form_leaves_a_slot_free(frozen, slot, office):
    page, entries = page_of(slot, "people"), frozen.ledger.entries.count()
    assert office.post(page, as_shown(office.get(page))).status_code == 302
    assert holds.take_slot(frozen, actor=auditor_of(frozen)) == slot
    assert frozen.ledger.entries.count() == entries


def test_an_old_form_keeps_contact_details_that_came_since(frozen, slot, lead, office):
    invited(frozen, slot)
    page = page_of(slot, "people")
    old = as_shown(office.get(page)) | {"row-1-contact": "reserve@example.org"}
    name_people(slot, [Person(old["row-0-pseudonym"], "main@example.org")], actor=lead)
    notice = office.post(page, old)
    assert list(contacts().values()) == ["main@example.org"]
    assert "changed after you opened the page: Main participant" in notice.text

    assert office.post(page, as_shown(notice)).status_code == 302
    assert sorted(contacts().values()) == ["main@example.org", "reserve@example.org"]
    office.post(page, as_shown(office.get(page)) | {"row-0-contact": ""})
    assert list(contacts().values()) == ["reserve@example.org"]


def test_the_api_keeps_contact_details_that_it_is_not_sent(frozen, slot, lead, api):
    name_people(slot, LINE, actor=lead)
    line = [{"pseudonym": "A"}, {"pseudonym": "B", "contact": ""}]
    api(lead).put(address(frozen, f"slots/{slot.number}/people/"), {"people": line})
    assert contacts() == {"A": "a@example.org"}


@pytest.mark.parametrize("pseudonym", ["2027-001-0001", "0001-001-0001", "W1-001-002-0003"])
def test_a_serial_number_is_no_phone_number(frozen, slot, lead, pseudonym):
    assert imported(frozen, [row(pseudonym, panel="SENTINEL", participant="p")]) == (1, 0)
    name_people(slot, [Person(pseudonym)], actor=lead)


def test_a_lead_calls_the_reserve_for_someone_who_stopped(lead, office):
    audit = frozen_with_two_prompts(lead)
    slot, (first, second) = open_slot(audit), audit.prompt_set.order_by("position")
    key, page = consenting(audit, slot), page_of(slot, "replace", 0)
    old = hidden_fields(office.get(page))
    submit(key, Capture(prompt=first.pk, answer="Stopped"))
    assert page in office.get(page_of(slot, "slot")).text
    notice = office.post(page, old)
    assert "changed after you opened" in notice.text
    assert office.post(page, hidden_fields(notice)).status_code == 302

    reserve = consenting(audit, slot, rank=1)
    for prompt in (first, second):
        submit(reserve, Capture(prompt=prompt.pk, answer="Reserve"))
    counted = audit.observations.filter(invalid="").order_by("pk")
    assert [(seen.prompt, seen.text.answer) for seen in counted] == [
        (first, "Stopped"),
        (second, "Reserve"),
    ]


def test_an_old_page_does_not_revoke_the_new_link(frozen, slot, lead, office):
    invited(frozen, slot)
    page = page_of(slot, "revoke", 0)
    old = hidden_fields(office.get(page))
    revoke_link(slot, 0, actor=lead)
    new = links(slot)
    office.post(page, old)
    assert links(slot) == new


def test_an_auditor_does_not_record_over_a_participant_who_has_begun(frozen, slot, lead, client):
    consenting(frozen, slot)
    with pytest.raises(Refused, match="has begun to answer"):
        observe(frozen, slot=slot)
    client.force_login(auditor_of(frozen))
    assert "has begun to answer" in client.get(page_of(slot, "record")).text
    revoke_link(slot, 0, actor=lead)
    assert observe(frozen, slot=slot)


def test_an_auditor_does_not_record_over_a_colleague(frozen):
    auditor_of(frozen)
    taken = holds.take_slot(frozen, actor=make_member(frozen, Role.AUDITOR, "colleague"))
    with pytest.raises(Refused, match="Another auditor"):
        observe(frozen, slot=taken)


def test_a_participant_is_not_thanked_for_what_an_auditor_recorded(frozen, slot):
    key = invited(frozen, slot)
    observe(frozen, slot=slot)
    page = Client().get(f"/take-part/?key={key}").text
    assert "Everything you sent" not in page
    assert "data-finished" not in page  # which would delete their draft
    assert "team has recorded the answers" in page


def test_a_person_erased_under_a_new_pseudonym_is_known_under_the_old(
    frozen, slot, lead, settings, tmp_path
):
    settings.MEDIA_ROOT = tmp_path
    name_people(
        slot, [Person("old-1", "one@example.org"), Person("P-2", "two@example.org")], actor=lead
    )
    with transaction.atomic():
        name_people(slot, [Person("new-1", "one@example.org"), Person("P-2")], actor=lead)
        erase(frozen.participants.get(pseudonym="new-1"), actor=lead)
        transaction.set_rollback(True)  # as a restore does
    assert list(map(str, brought_back(frozen))) == ["old-1"]
