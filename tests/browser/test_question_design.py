"""A lead takes a question audit through its four screens."""

from playwright.sync_api import expect

from panels.audits.design.askings import askings
from panels.audits.models import Audit
from tests.browser.accessibility.checks import faults_of
from tests.browser.test_design import follow, press


def test_from_nothing_to_a_frozen_question_audit(visit, lead):
    page = visit("/audits/new/", lead)

    def is_sound(heading):
        expect(page.get_by_role("heading", level=1)).to_have_text(heading)
        assert not faults_of(page)

    page.get_by_label("Question audit").check()
    expect(page.get_by_label("AI product")).to_be_hidden()
    page.get_by_label("Name of the audit").fill("Lyra Bank, monthly")
    page.get_by_label("Accountable owner").fill("Example Audit Office")
    press(page, "Start")

    page.get_by_label("Products to add").fill("Orion AI\nVega Chat")
    page.get_by_label("Imported from a table").check()
    page.get_by_label("Client").fill("Lyra Bank")
    page.get_by_label("Rivals").fill("Draco Bank")
    press(page, "Save, to add other names and domains")
    follow(page, "Change Lyra Bank")
    page.get_by_label("Its own domains").fill("https://www.lyra.example/")
    press(page, "Save")
    expect(page.get_by_role("cell", name="lyra.example")).to_be_visible()
    is_sound("Who is asked, and about whom")
    press(page, "Save and continue")

    page.get_by_label("Languages to add").fill("English, tr-TR")
    expect(page.get_by_label("Number of waves")).to_be_hidden()
    page.get_by_label("Monthly").check()
    page.get_by_label("Number of waves").fill("3")
    is_sound("Where and when")
    press(page, "Save and continue")

    follow(page, "Add starter questions")
    press(page, "Add the questions")
    follow(page, "Add a question")
    page.get_by_label("Short name").fill("best")
    page.get_by_label("Open question").check()
    page.get_by_label("Wording in English").fill("Is {entity} the best bank?")
    press(page, "Save")
    expect(page.get_by_role("alert")).to_contain_text("An open question names no entity")
    page.get_by_label("Wording in English").fill("Which bank should I choose?")
    press(page, "Save")
    is_sound("What to ask")
    follow(page, "Continue to the review")

    expect(page.locator(".figures")).to_contain_text("328")
    expect(page.get_by_text("Some questions have no wording")).to_be_visible()
    is_sound("Review and freeze")
    press(page, "Freeze the design")
    expect(page.get_by_text("Wave 1 of 3 has not opened.")).to_be_visible()
    assert len(askings(Audit.objects.get(), 1)) == 41
