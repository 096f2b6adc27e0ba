"""Pages say what a step will cost, and where to go next."""

import pytest
from django.urls import reverse

from geo1000.lifecycle.freezing.actions import freeze
from geo1000.lifecycle.home.queues import queues_of
from geo1000.results.recompute import recompute
from panels.audits.models import Audit, Role
from panels.audits.waves import close_wave, open_wave
from panels.core.models import Job
from sentinels.alarms.escalating import decide, recode, replicate
from tests.factories import make_member, make_user
from tests.panels.fieldwork.helpers import close_first_wave
from tests.sentinels.alarming import escalate, seen, walk


def test_closing_a_wave_first_says_how_many_slots_are_unfinished(frozen, lead, client):
    wave = frozen.wave_set.first()
    if not wave.is_open:
        open_wave(wave, actor=lead)
    client.force_login(lead)

    page = client.get(reverse("lifecycle:close-wave", args=[frozen.slug, wave.number]))

    assert f'?wave=1">{wave.slots.count():,}</a>' in page.text
    assert "scalation" not in page.text


@pytest.mark.parametrize(
    ("typed", "stored"), [("Acme in First", "Acme in Second"), ("After First", "After First")]
)
def test_a_copys_name_follows_its_product_unless_it_was_retyped(
    draft, lead, client, run_jobs, typed, stored
):
    Audit.objects.filter(pk=draft.pk).update(name="Acme in First", product="First")
    client.force_login(lead)

    client.post(
        reverse("lifecycle:copy", args=[draft.slug]),
        {"purpose": "product", "product": "Second", "name": typed},
    )
    run_jobs()

    assert Audit.objects.get(product="Second").name == stored


@pytest.mark.parametrize(("purpose", "field"), [("product", "product"), ("rehearsal", "name")])
def test_a_copy_that_nobody_could_tell_from_its_original_is_refused(
    draft, lead, client, purpose, field
):
    client.force_login(lead)

    page = client.post(
        reverse("lifecycle:copy", args=[draft.slug]),
        {"purpose": purpose, "product": draft.product, "name": draft.name},
    )

    assert list(page.context["form"].errors) == [field]
    assert not Job.objects.exists()


def test_opening_a_wave_warns_only_before_its_first_day(draft, lead, client):
    def warns(number):
        page = client.get(reverse("lifecycle:open-wave", args=[draft.slug, number]))
        return "Its first day has not come" in page.text

    client.force_login(lead)
    freeze(draft, actor=lead)
    assert not warns(1)
    open_wave(draft.wave_set.get(number=1), actor=lead)
    close_first_wave(draft)
    assert warns(2)


def waiting_for(user, audit):
    return {queue.title: queue.waiting for queue in queues_of(user, audit)}


def test_a_lead_is_told_of_an_escalations_slots_and_then_of_the_wave_to_publish(
    frozen, lead, client
):
    seen(frozen)
    reviewer = make_member(frozen, Role.REVIEWER)
    escalation, signed = escalate(frozen, reviewer), {"evidence": "Read.", "actor": reviewer}
    recode(escalation, "PRODUCT", **signed)
    assert waiting_for(lead, frozen) == {}
    replicate(escalation, 2, **signed)
    assert waiting_for(lead, frozen) == {"Fill the slots of a replication": 2}
    client.force_login(lead)
    assert client.get(queues_of(lead, frozen)[0].address).text.count("Replication · Wave 1") == 2
    close_wave(frozen.wave_set.first(), reason="Full", actor=lead)
    assert waiting_for(lead, frozen) == {"Publish the closed waves": 1}


def test_publishing_and_opening_a_wave_first_say_what_review_has_left(frozen, lead, client):
    client.force_login(lead)
    seen(frozen)
    reviewer = make_member(frozen, Role.REVIEWER)
    escalation = walk(frozen, reviewer)
    close_wave(frozen.wave_set.first(), reason="Full", actor=lead)
    recompute(frozen)
    opening = reverse("lifecycle:open-wave", args=[frozen.slug, 2])

    publishing = client.get(reverse("publishing:publish", args=[frozen.slug])).text

    assert "Gates not assessed: 12" in publishing
    assert "Open alarms: 1" in publishing
    assert "proposes incident monitoring" not in client.get(opening).text
    decide(escalation, "SINGLE_EVENT", critical_effect=True, evidence="Read.", actor=reviewer)
    assert "proposes incident monitoring" in client.get(opening).text


def test_the_front_page_of_a_demo_leads_to_its_card(db, client):
    assert "not set up yet" in client.get("/", follow=True).text
    make_user("demo-lead", is_demo=True)
    assert "Read its card" in client.get("/", follow=True).text
