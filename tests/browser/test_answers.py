from django.urls import reverse
from playwright.sync_api import expect

from tests.chromium import PHONE
from tests.factories import make_member
from tests.question_audits import make_question_audit
from tests.sidebar import go_to


def test_an_auditor_asks_each_product_in_turn_and_the_lead_sees_the_progress(lead, visit):
    audit = make_question_audit(lead, arrival="auditors")
    page = visit(reverse("fieldwork:ask", args=[audit.slug]), make_member(audit, "auditor"), PHONE)
    page.get_by_label("The language that you ask in").select_option("tr")
    page.get_by_role("button", name="Take the next question").click()
    expect(page.locator(".wording")).to_contain_text("(tr)")
    expect(page.get_by_role("button", name="Copy the question")).to_be_visible()
    first = page.get_by_role("heading", level=1).inner_text()
    page.get_by_label("The first answer").fill("Teleskop üretir.")
    expect(page.get_by_text("Your draft is saved")).to_be_visible()
    page.reload()
    expect(page.get_by_label("The first answer")).to_have_value("Teleskop üretir.")
    page.get_by_role("button", name="Send the answer").click()
    expect(page.get_by_text("is stored.")).to_be_visible()
    expect(page.get_by_role("heading", level=1)).not_to_have_text(first)
    expect(page.get_by_label("The first answer")).to_be_empty()

    page = visit(reverse("observations:list", args=[audit.slug]), lead)
    go_to(page, "Progress")
    page.get_by_role("link", name="1 of 4").click()
    expect(page.get_by_role("cell", name="Teleskop üretir.")).to_be_visible()
