from playwright.sync_api import expect

from geo1000.lifecycle.freezing.actions import freeze
from panels.audits.waves import open_wave
from tests.factories import make_user
from tests.panels.judging.helpers import make_judge
from tests.question_audits import answer_all, make_question_draft

TABLE = (
    "fact\tsource\tentity\tquestions\n"
    "Delivery costs 5 euros.\tPrice list\tExample Instruments\tprices\n"
    "It has a shop in Izmir.\tRegister\tExample Instruments\tshops\n"
)


def test_facts_are_pasted_searched_by_a_judge_and_changed(visit):
    lead = make_user("lead", may_create_audits=True)
    questions = {"prices": "What does {entity} charge?", "shops": "Where is {entity}?"}
    audit = make_question_draft(lead, languages=["en"], questions=questions, repeats=1)
    page = visit(f"/audits/{audit.slug}/facts/", lead)
    page.get_by_role("link", name="Paste or import facts").click()
    page.get_by_label("Paste it here").fill(TABLE)
    page.get_by_role("button", name="Preview").click()
    page.get_by_role("button", name="Import", exact=True).click()
    expect(page.get_by_text("Imported. New facts: 2.")).to_be_visible()
    freeze(audit, actor=lead)
    open_wave(audit.wave_set.get(number=1), actor=lead)
    answer_all(audit, text=lambda planned: "Its shop is in Oslo, and delivery is free.")

    sheet = visit("/judging/", make_judge(audit))
    sheet.get_by_role("button", name="Start rating").click()
    sheet.wait_for_url("**/items/*/")
    about_prices = sheet.get_by_text("What does Example Instruments charge?").is_visible()
    words, other = ("izmir", "It has a shop in Izmir.")
    if not about_prices:
        words, other = ("euros", "Delivery costs 5 euros.")
    sheet.keyboard.type(f"2qs/{words}\n")
    sheet.wait_for_url(f"**q={words}*")
    expect(sheet.get_by_label("Issue")).to_be_checked()
    sheet.get_by_label("Fact that it contradicts").select_option(label=other)
    sheet.get_by_role("button", name="Save and go").click()
    expect(sheet.get_by_role("link", name="Correct your last rating")).to_be_visible()
    assert audit.ratings.get().fact.statement == other

    page.goto(page.url.partition("/facts/")[0] + "/facts/")
    page.get_by_role("link", name=f"It was wrong: {other}").click()
    expect(page.get_by_text("Answers that go back to the judges: 1.")).to_be_visible()
    page.get_by_role("link", name="If it was true and has changed").click()
    page.get_by_label("Statement").fill("That is no longer so.")
    page.get_by_label("Valid from").fill("2100-02-01")
    page.get_by_label("Why is the design amended?").fill("It changed.")
    page.get_by_role("button", name="Amend the design").click()
    expect(page.get_by_text("Answers that go back to the judges: 0.")).to_be_visible()
    page.goto(page.url.partition("/versions/")[0] + "/facts/")
    expect(page.get_by_text("Valid until 31 Jan 2100")).to_be_visible()
