from django.urls import reverse
from playwright.sync_api import expect

from tests.providers.fixtures import KEY
from tests.question_audits import make_question_draft


def test_a_lead_connects_a_product_and_tries_it(visit, lead, provider_server):
    draft = make_question_draft(lead, arrival="connection")
    page = visit(reverse("audits:who", args=[draft.slug]), lead)

    page.get_by_role("link", name="Choose a model").first.click()
    page.get_by_label("Provider", exact=True).select_option("openai")
    page.get_by_label("Model", exact=True).fill("gpt-5.2")
    page.get_by_label("Address").fill(provider_server.url)
    page.get_by_label("API key").fill(KEY)
    page.get_by_role("button", name="Save").click()
    page.get_by_role("link", name="Try this connection").click()
    page.get_by_role("button", name="Send the request").click()

    expect(page.get_by_text("Orion AI works")).to_be_visible()
    assert [asked.key for asked in provider_server.received] == [KEY]
