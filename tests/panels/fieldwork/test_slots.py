import json

import pytest
from django.db import IntegrityError, transaction
from django.urls import reverse

from geo1000.results.recompute import recompute
from panels.audits.design.versions import amending
from panels.audits.models import Role
from panels.audits.waves import open_wave
from panels.core.errors import Refused
from panels.fieldwork import holds, slots
from panels.fieldwork.drawn_slots import add_slots
from panels.fieldwork.models import Assignment, Observation
from panels.fieldwork.people import Person, name_people
from panels.fieldwork.validity import check_validity, decide_request, waiting_requests
from panels.fieldwork.views import slots as pages
from panels.method.draws import Slots
from panels.method.vocabulary import Panel
from tests.factories import make_frozen, make_member
from tests.panels.fieldwork.helpers import (
    auditor_of,
    close_first_wave,
    frozen_with_two_prompts,
    invited,
    observe,
    open_slot,
)


def line_of(slot):
    return [str(person) for person in slot.assignments.order_by("rank")]


def judged(audit):
    seen = observe(audit)
    Observation.objects.filter(pk=seen.pk).update(outcome="CRITICAL", awaits_judges=False)
    return seen


def test_reserves_are_called_in_the_order_fixed_beforehand(frozen, lead):
    slot = open_slot(frozen)
    name_people(slot, [Person("A"), Person("B"), Person("C")], actor=lead)
    name_people(slot, [Person("C"), Person("A"), Person("B")], actor=lead)
    slots.replace_for_non_response(slot, 0, actor=lead)
    second = observe(frozen, slot=slot)
    check_validity(second, "WRONG_COUNTRY", actor=lead)
    third = observe(frozen, slot=slot)
    assert [str(second.participant), str(third.participant)] == ["A", "B"]
    assert frozen.observations.get(invalid="WRONG_COUNTRY").awaits_judges


def test_the_first_answer_fixes_the_people_but_not_their_contact_details(frozen, lead):
    slot = observe(frozen).slot
    before = line_of(slot)
    with pytest.raises(Refused, match="N32"):
        name_people(slot, [Person(), Person("friend")], actor=lead)
    name_people(slot, [Person(contact="main@example.org")], actor=lead)
    assert line_of(slot) == before
    assert frozen.participants.get(contact__details="main@example.org").pseudonym == before[0]


def test_the_database_holds_the_line_too(frozen):
    slot = observe(frozen).slot
    friend = frozen.participants.create(pseudonym="friend")
    reserve = slot.assignments.filter(rank=1)
    for write in (
        slots.assign(slot, 3, friend).save,
        lambda: reserve.update(participant=friend),
        reserve.delete,
        lambda: slot.observations.create(audit=frozen, participant=friend, wave=1),
    ):
        with (
            pytest.raises(IntegrityError, match=r"fixed|never changed|not listed"),
            transaction.atomic(),
        ):
            write()


def test_an_amendment_adds_reserves_to_a_slot_that_has_none_left(lead):
    audit = make_frozen(lead, reserves=0)
    seen = observe(audit)
    check_validity(seen, "NOT_FIRST_OUTPUT", actor=lead)
    assert audit.slots.get(state="unfilled") == seen.slot
    with pytest.raises(Refused, match="no reserve left"):
        observe(audit, slot=seen.slot)
    with amending(audit, "Many breaches", actor=lead) as amendment:
        slots.add_reserves(audit, audit.slots.all(), 1, amendment_id=amendment.id)
    assert Assignment.objects.count() == 2 * audit.slots.count()
    assert observe(audit, slot=seen.slot).participant != seen.participant


def test_a_person_has_one_weighted_place(frozen, lead):
    first, second = frozen.slots.filter(panel="POPULATION")[:2]
    name_people(first, [Person("A", "Person@example.org")], actor=lead)
    for same in (Person("A"), Person("B", "person@EXAMPLE.org")):
        with pytest.raises(Refused, match="N21"):
            name_people(second, [same], actor=lead)
    sentinel = frozen.slots.filter(panel="SENTINEL").first()
    name_people(sentinel, [Person("A")], actor=lead)
    assert line_of(sentinel)[0] == "A"
    with pytest.raises(IntegrityError):
        slots.assign(second, 9, frozen.participants.get(pseudonym="A")).save()


def test_a_replication_needs_new_people(frozen, lead):
    witness = observe(frozen, panel="SENTINEL").participant
    with amending(frozen, "A replication", actor=lead) as amendment:
        add_slots(frozen, [Slots(1, Panel.REPLICATION, "MT", "en", 1)], amendment=amendment.id)
    with pytest.raises(Refused, match="new people"):
        name_people(frozen.slots.get(panel="REPLICATION"), [Person(witness.pseudonym)], actor=lead)


def test_someone_who_answered_is_not_replaced_as_silent(frozen, lead):
    with pytest.raises(Refused, match="N32"):
        slots.replace_for_non_response(observe(frozen).slot, 0, actor=lead)


def test_a_second_click_replaces_nobody_else(frozen, lead, client):
    slot = open_slot(frozen)
    client.force_login(lead)
    address = reverse("fieldwork:replace", args=[frozen.slug, slot.number, 0])
    assert client.post(address).status_code == 302
    assert "nobody was replaced" in client.post(address).text
    assert frozen.slots.get(pk=slot.pk).turn == 1


def test_a_bad_answer_is_no_reason_to_remove_it(frozen, lead):
    with pytest.raises(Refused, match="N32"):
        check_validity(observe(frozen), "CRITICAL", actor=lead)


@pytest.mark.parametrize("approve", [True, False])
def test_after_a_verdict_another_reviewer_decides(frozen, approve):
    asker, other = (make_member(frozen, Role.REVIEWER, name) for name in ("asker", "other"))
    request = check_validity(judged(frozen), "DUPLICATE", actor=asker)
    assert (frozen.observations.get().invalid, list(waiting_requests(frozen))) == ("", [request])
    with pytest.raises(Refused, match="Another reviewer"):
        decide_request(request, approve=True, actor=asker)

    assert decide_request(request, approve=approve, actor=other).independent
    seen = frozen.observations.get()
    assert (seen.invalid, seen.slot.turn) == (("DUPLICATE", 1) if approve else ("", 0))
    with pytest.raises(Refused, match="has been decided"):
        decide_request(request, approve=True, actor=other)


def test_with_no_other_reviewer_a_removal_is_recorded_as_not_independent(frozen):
    check = check_validity(judged(frozen), "DUPLICATE", actor=make_member(frozen, Role.REVIEWER))
    assert (check.result, check.after_verdict, check.independent) == ("applied", True, False)


def test_changing_the_reason_calls_no_second_reserve(frozen, lead):
    seen = observe(frozen)
    for reason in ("", "DUPLICATE", "WRONG_PROMPT", ""):
        check_validity(seen, reason, actor=lead)
    seen = frozen.observations.get()
    assert (seen.invalid, seen.slot.turn, seen.validity_checks.count()) == ("", 1, 4)


def test_auditors_get_different_slots_and_none_that_has_links(frozen):
    linked = open_slot(frozen)
    invited(frozen, linked)
    one, two = auditor_of(frozen), make_member(frozen, Role.AUDITOR)
    taken = [holds.take_slot(frozen, actor=actor).number for actor in (one, two, one)]
    assert taken == [linked.number + 1, linked.number + 2, linked.number + 1]


def test_an_auditor_is_told_why_no_slot_is_free(frozen):
    auditor = auditor_of(frozen)
    frozen.slots.update(invited=True)
    with pytest.raises(Refused, match="private links wait for their own people"):
        holds.take_slot(frozen, actor=auditor)
    frozen.slots.update(state="finished")
    with pytest.raises(Refused, match="in this wave"):
        holds.take_slot(frozen, actor=auditor)
    with pytest.raises(Refused, match="for this country and language"):
        holds.take_slot(frozen, actor=auditor, country="US")


def test_a_partly_answered_slot_is_listed_but_holds_no_auditor_up(lead, client):
    audit = frozen_with_two_prompts(lead)
    auditor = auditor_of(audit)
    begun = observe(audit, slot=holds.take_slot(audit, actor=auditor)).slot
    assert holds.take_slot(audit, actor=auditor) != begun
    client.force_login(auditor)
    page = client.get(reverse("fieldwork:capture", args=[audit.slug]))
    assert reverse("fieldwork:record", args=[audit.slug, begun.number]) in page.text


def test_the_slots_page_goes_on_by_number_and_counts_nothing(
    frozen, lead, client, monkeypatch, django_assert_max_num_queries
):
    monkeypatch.setattr(pages, "PAGE", 4)
    client.force_login(lead)
    address = reverse("fieldwork:slots", args=[frozen.slug])
    with django_assert_max_num_queries(12) as queries:
        page = client.get(address, {"start": 3})
    assert [slot.number for slot in page.context["slots"]] == [3, 4, 5, 6]
    assert "?start=7" in page.text
    assert not any("COUNT" in query["sql"] for query in queries)
    assert {s.country for s in client.get(address, {"country": "TR"}).context["slots"]} == {"TR"}
    assert not client.get(address, {"wave": "x", "start": "9" * 30}).context["slots"]


def test_slots_and_funnel_open_at_the_open_wave(frozen, lead, client):
    close_first_wave(frozen)
    open_wave(frozen.wave_set.get(number=2), actor=lead)
    recompute(frozen)
    client.force_login(lead)
    for query, waves in [({}, {2}), ({"wave": 1}, {1}), ({"wave": ""}, {1, 2})]:
        page = client.get(reverse("fieldwork:slots", args=[frozen.slug]), query)
        assert {slot.wave.number for slot in page.context["slots"]} == waves
        page = client.get(reverse("observations:funnel", args=[frozen.slug]), query)
        assert {cell["wave"] for cell, *_ in page.context["rows"]} == waves


def test_only_leads_see_links_and_contact_details(frozen, lead, client):
    slot = open_slot(frozen)
    client.force_login(lead)
    named = {"row-0-pseudonym": "A", "row-0-contact": "a@example.org"}
    page = client.post(
        reverse("fieldwork:people", args=[frozen.slug, slot.number]), named, follow=True
    )
    secrets = ["a@example.org", "?key="]
    assert all(secret in page.text for secret in secrets)
    client.force_login(auditor_of(frozen))
    page = client.get(reverse("fieldwork:slot", args=[frozen.slug, slot.number]))
    assert not any(secret in page.text for secret in secrets)
    for download in ("fieldwork:links-download", "fieldwork:payments", "api:links", "api:payments"):
        assert client.get(reverse(download, args=[frozen.slug, "csv"])).status_code == 403


def test_a_lead_runs_participants_through_the_api(frozen, lead, api, run_jobs):
    client, base = api(lead), f"/api/v1/audits/{frozen.slug}"
    cell = {"wave": 1, "country": "TR", "panel": "POPULATION"}
    number = client.get(f"{base}/slots/", cell).json()["results"][0]["number"]
    started = [client.post(f"{base}/slots/invite/", cell).json()["id"] for _ in range(2)]
    assert not frozen.participants.exists()
    run_jobs()
    assert [client.get(f"/api/v1/jobs/{job}/").json()["result"]["count"] for job in started] == [
        3,
        0,
    ]
    named = client.put(f"{base}/slots/{number}/people/", {"people": [{"pseudonym": "A"}]}).json()
    assert named["people"][0]["participant"] == "A"

    def links():
        return json.loads(b"".join(client.get(f"{base}/links/export/json/").streaming_content))

    before = links()
    assert (len(before), links()) == (9, before)
    assert client.post(f"{base}/slots/{number}/revoke/", {"rank": 0}).status_code == 204
    assert [a == b for a, b in zip(before, links(), strict=True)] == [False] + [True] * 8
    replaced = client.post(f"{base}/slots/{number}/replace/", {"rank": 0}).json()
    assert (replaced["turn"], replaced["people"][0]["replaced"]) == (1, "NO_RESPONSE")
    assert client.get(f"{base}/slots/", {"country": "XX"}).status_code == 400
    assert api(auditor_of(frozen)).post(f"{base}/slots/take/").json()["prompts"]
