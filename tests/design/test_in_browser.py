from django.urls import reverse
from playwright.sync_api import expect


def test_twenty_languages_are_added_and_changed_in_a_few_clicks(blank, lead, visit):
    page = visit(reverse("languages:add", args=[blank.slug]), lead)
    page.get_by_role("button", name="Tick the 20 most spoken").click()
    page.get_by_role("button", name="Add languages").click()
    expect(page.get_by_role("status")).to_have_text("Languages added: 20.")
    page.get_by_label("Tick every row shown").check()
    page.get_by_label("English", exact=True).uncheck()
    page.get_by_label("New reason").fill("Widely spoken")
    page.get_by_role("button", name="Change the ticked rows").click()
    expect(page.get_by_text("Widely spoken")).to_have_count(19)
