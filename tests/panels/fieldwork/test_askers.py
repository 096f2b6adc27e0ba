import json

import pytest
from django.urls import reverse

from geo1000.lifecycle.erasure.actions import erase
from geo1000.results.recompute import recompute
from geo1000.results.studies import study_of
from panels.audits.design.versions import amending
from panels.core.errors import Refused
from panels.fieldwork import capture
from panels.fieldwork.drawn_slots import add_slots
from panels.fieldwork.validity import check_validity
from panels.method.card import compute_card
from panels.method.draws import Slots
from panels.method.vocabulary import Panel
from tests.factories import make_frozen, make_member
from tests.panels.fieldwork.helpers import (
    ANSWER,
    auditor_of,
    frozen_with_two_prompts,
    observe,
    open_slot,
)
from tests.panels.observations.helpers import address, exported, imported, listed


def people_in(audit):
    return compute_card(study_of(audit))["counts"]["people"]


def post(client, audit, **fields):
    url = address(audit, f"slots/{open_slot(audit).number}/observations/")
    assert client.post(url, {"answer": ANSWER, **fields}).status_code == 201
    assert client.post(url, {"answer": ANSWER, **fields}).status_code == 200


def test_the_form_asks_whose_answer_it_is_and_an_auditor_is_one_person(frozen, client):
    client.force_login(auditor_of(frozen))
    sent = {"answer": ANSWER, "rank": 0, "prompt": frozen.prompt_set.get().pk}

    def send(**fields):
        url = reverse("fieldwork:record", args=[frozen.slug, open_slot(frozen).number])
        return client.post(url, sent | fields)

    for asker in ["auditor"] * 3 + ["participant"] * 2:
        assert send(asker=asker).status_code == 302
    assert people_in(frozen) == 3
    assert "Say whose answer it is" in send().text
    assert len({row["participant"] for row in listed(frozen)}) == 3


def test_each_auditor_is_a_person_of_their_own(frozen, api):
    for auditor in [auditor_of(frozen), make_member(frozen, "auditor")] * 2:
        post(api(auditor), frozen, asker="auditor")
    assert people_in(frozen) == 2


def test_the_card_says_how_many_auditors_filled_slots_without_saying_who_asked(
    frozen, api, lead, client
):
    one, two = auditor_of(frozen), make_member(frozen, "auditor")
    for auditor in (one, one, two):
        post(api(auditor), frozen)
    post(api(one), frozen, asker="participant")
    recompute(frozen)
    client.force_login(lead)
    page = client.get(reverse("results:figures", args=[frozen.slug])).text
    assert "2 auditors filled 3 of the slots" in page


def test_an_auditors_own_answers_go_through_the_prompts_and_call_the_reserve(lead):
    audit = frozen_with_two_prompts(lead)
    first = observe(audit, asker="auditor")
    assert capture.progress(first.slot)[1] == 1
    second = observe(audit, asker="auditor", prompt=audit.prompt_set.get(position=2).pk)
    assert (second.slot.state, second.participant) == ("finished", first.participant)
    check_validity(second, "WRONG_PROMPT", actor=lead)
    assert audit.slots.get(pk=first.slot_id).turn == 1


def test_an_auditor_does_not_replicate_their_own_answer(frozen, lead):
    observe(frozen, asker="auditor", panel="SENTINEL")
    with amending(frozen, "A replication", actor=lead) as amendment:
        add_slots(frozen, [Slots(1, Panel.REPLICATION, "MT", "en", 1)], amendment=amendment.id)
    with pytest.raises(Refused, match="new people"):
        observe(frozen, asker="auditor", panel="REPLICATION")


def test_erasing_an_auditor_takes_their_own_answers_alone(frozen, lead):
    own, theirs = observe(frozen, asker="auditor"), observe(frozen, asker="participant")
    erase(own.participant, actor=lead)
    assert [row["id"] for row in listed(frozen) if row["answer"]] == [theirs.code]
    with pytest.raises(Refused, match="erased"):
        observe(frozen, asker="auditor")


def test_an_auditors_own_answers_can_be_imported_into_another_audit(frozen, lead):
    for country in ("US", "US", "TR"):
        observe(frozen, country=country, asker="auditor")
    other = make_frozen(lead, name="Other")
    rows = [row | {"observed_at": None} for row in json.loads(exported(frozen))]
    assert imported(other, json.dumps(rows).encode(), id_prefix="x-") == (3, 0)
    assert people_in(other) == 1
