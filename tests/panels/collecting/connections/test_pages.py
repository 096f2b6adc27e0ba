import pytest
from django.apps import apps
from django.urls import reverse

from geo1000.lifecycle.freezing.actions import freeze
from geo1000.operations import backups
from panels.collecting.connections.costs import wave_costs
from panels.collecting.connections.readiness import lacks_of
from panels.collecting.models import Connection, StoredKey
from panels.core.errors import Refused
from panels.core.models import Job
from tests.pages import untouched_form
from tests.providers.fixtures import KEY


@pytest.fixture
def opened(client, lead):
    """`opened(address)` reads a form, and gives a function that sends it with some values typed."""
    client.force_login(lead)

    def opened(address):
        values = untouched_form(client.get(address), address)
        return lambda **typed: client.post(address, values | typed, follow=True)

    return opened


def test_a_lead_connects_a_product_and_tries_it(
    question_draft, lead, opened, client, provider_server, run_jobs, caplog
):
    product, slug = question_draft.products.first(), question_draft.slug
    question_draft.products.filter(pk=product.pk).update(arrival="connection")
    with pytest.raises(Refused):
        freeze(question_draft, actor=lead)
    address = reverse("connections:product", args=[slug, product.pk])
    save, from_an_old_page = opened(address), opened(address)
    typed = {"provider": "openai", "model": "gpt-5.2", "key": KEY, "base_url": provider_server.url}

    pages = [save(**typed | {"concurrency": 0}), save(**typed), from_an_old_page(**typed)]
    assert "$14 for a million output tokens" in pages[1].text
    assert "Someone else changed" in pages[2].text
    assert list(lacks_of(question_draft)) == []
    (cost,) = wave_costs(question_draft)
    assert (cost.requests, cost.dollars) == (8, pytest.approx(8 * 800 * 14e-6, rel=0.01))

    provider_server.play("bad_key")
    for _ in range(2):
        waiting = opened(reverse("connections:try", args=[slug, product.connection.pk]))()
        run_jobs()
        pages.append(client.get(waiting.redirect_chain[-1][0], follow=True))
    assert "does not accept the key" in pages[-2].text
    assert "Orion AI works" in pages[-1].text
    assert [asked.key for asked in provider_server.received] == [KEY, KEY]

    pages += [client.get(address), client.get(reverse("history:events", args=[slug]))]
    rows = [list(model._base_manager.values_list()) for model in apps.get_models()]
    assert KEY not in str([rows, caplog.text, *(page.text for page in pages)])
    assert StoredKey in backups.LEFT_OUT


def test_after_the_freeze_the_page_amends_the_model(connection, lead, opened):
    freeze(connection.audit, actor=lead)
    save = opened(connection.get_absolute_url())

    assert "Say why" in save(model="orion-2").text
    save(model="orion-2", reason="Retired", provider="openai", key_variable="OTHER_KEY")

    stored = Connection.objects.get(pk=connection.pk)
    assert (stored.choice.model, stored.choice.provider) == ("orion-2", "compatible")
    assert (stored.key_variable, stored.key_given_at) == ("", connection.key_given_at)


def test_the_api_adds_changes_tries_and_removes_a_judge(
    draft, lead, api, provider_server, run_jobs
):
    client, listing = api(lead), f"/api/v1/audits/{draft.slug}/connections/"
    sent = {"product": None, "provider": "anthropic", "model": "vega-2", "key": KEY}
    sent |= {"base_url": provider_server.url, "consent_covers": True}

    made = client.post(listing, sent)
    one = f"{listing}{made.json()['id']}/"
    assert (made.status_code, KEY in made.text, made.json()["price"]) == (201, False, None)
    assert client.post(listing, sent).status_code == 409

    assert client.post(f"{one}try/").status_code == 202
    run_jobs()
    assert Job.objects.get().result["model"] == "vega-2"

    moved = client.patch(one, {"revision": 1, "base_url": "http://127.0.0.1:1", "max_tokens": 99})
    assert (moved.json()["key_given_at"], moved.json()["max_tokens"]) == (None, 99)
    assert "The connection has no key." in moved.json()["lacks"]
    assert client.patch(one, {"revision": 1, "key": KEY}).status_code == 409
    assert client.delete(f"{one}?revision=2").status_code == 204
    assert not draft.model_choices.exists()
