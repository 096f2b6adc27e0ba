import json

import pytest
from django.urls import reverse

from geo1000.lifecycle.freezing.actions import freeze
from languages.assessments.actions import assess_gates
from languages.assessments.model_made import model_made_notice
from panels.audits.models import Language
from panels.collecting.connections.translating import draft_translations
from tests.factories import make_member
from tests.pages import untouched_form


@pytest.fixture
def audit(connection, provider_server):
    for tag in ("de", "fr"):
        Language.objects.create(audit=connection.audit, tag=tag)
    provider_server.text = lambda asked: json.dumps({"translation": f"Ja: {asked.wording}"})
    return connection.audit


def drafted(audit):
    return list(audit.prompttext_set.filter(drafted_by="orion-1").values_list("language", "text"))


def test_drafts_are_marked_until_a_speaker_passes_the_gate(
    audit, lead, client, provider_server, run_jobs
):
    client.force_login(lead)
    address = reverse("connections:translate", args=[audit.slug])
    page = client.get(address)
    assert ("German: 2" in page.text, provider_server.received) == (True, [])

    client.post(address, untouched_form(page, address) | {"languages": ["de"]})
    run_jobs()

    assert sorted(drafted(audit)) == [
        ("de", "Ja: What does {entity} charge? (en)"),
        ("de", "Ja: What does {entity} do? (en)"),
    ]
    assert "German (de)" in provider_server.received[0].body["messages"][0]["content"]
    assert "model-made" in client.get(reverse("audits:what", args=[audit.slug])).text
    audit.language_set.filter(tag="fr").delete()
    freeze(audit, actor=lead)
    assert model_made_notice(audit).endswith("German.")
    reviewer = make_member(audit, "reviewer")
    assess_gates(audit, ["de"], ["prompt"], "PASSED", "A speaker read them.", actor=reviewer)
    assert model_made_notice(audit) == ""


def test_bad_drafts_are_left_out_and_a_failure_keeps_the_good_ones(
    audit, connection, lead, api, provider_server, run_jobs
):
    texts = iter(['{"translation": "Was macht {Firma}?"}', "Prose", '{"translation": "{entity}?"}'])
    provider_server.text = lambda asked: next(texts)
    provider_server.play(None, None, None, "no_credit")

    job = draft_translations(connection, ["de", "fr"], actor=lead)
    run_jobs()

    job.refresh_from_db()
    assert "no credit" in job.errors[0]
    assert [text for _language, text in drafted(audit)] == ["{entity}?"]
    offer = f"/api/v1/audits/{audit.slug}/connections/{connection.pk}/translations/"
    assert api(lead).get(offer).json()["requests"] == 3
