"""Pages say what a step will cost, and where to go next."""

import pytest
from django.urls import reverse

from panels.audits.models import Audit
from panels.audits.waves import open_wave
from tests.factories import make_user


def test_closing_a_wave_first_says_how_many_slots_are_unfinished(frozen, lead, client):
    wave = frozen.wave_set.first()
    if not wave.is_open:
        open_wave(wave, actor=lead)
    client.force_login(lead)

    page = client.get(reverse("workflow:close-wave", args=[frozen.slug, wave.number]))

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
        reverse("workflow:copy", args=[draft.slug]),
        {"purpose": "product", "product": "Second", "name": typed},
    )
    run_jobs()

    assert Audit.objects.get(product="Second").name == stored


def test_the_front_page_of_a_demo_leads_to_its_card(db, client):
    assert "not set up yet" in client.get("/", follow=True).text
    make_user("demo-lead", is_demo=True)
    assert "Read its card" in client.get("/", follow=True).text
