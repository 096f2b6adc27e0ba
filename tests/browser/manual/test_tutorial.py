"""docs/tutorial.md, followed step by step on a site of its own."""

import re

from tests.browser.manual.reader import Reader
from tests.chromium import PHONE
from tests.manual import commands_in, serve
from tests.paths import ROOT

TUTORIAL = (ROOT / "docs/tutorial.md").read_text()


def design(lead):
    lead.follow("Start an audit")
    lead.fill(dict(re.findall(r"^\| ([A-Z].+) \| (.+) \|$", TUTORIAL, re.MULTILINE)[1:5]))
    lead.press("Start")
    lead.follow("Entity and product")
    lead.tick("synthetic")
    lead.save()
    lead.follow("Countries", "Paste the supported countries")
    lead.page.get_by_role("textbox").fill("Ireland, New Zealand")
    lead.press("Preview", "Import")
    lead.sees("Paste the supported countries")
    lead.follow("Languages", "Add languages")
    lead.tick("English")
    lead.save({"Why they are in scope": "Main language of both countries"})
    lead.follow("Prompts", "Change")
    lead.save({"Wording in English": "What does Example Instruments make?"})
    lead.follow("Reference facts", "Add a fact")
    lead.save({"Statement": "It makes telescopes.", "Source": "Mine", "True as of": "2026-12-01"})
    lead.go_to("Judging guide")
    lead.page.get_by_label("English", exact=True).select_option(label="One judge alone")
    lead.save()
    lead.go_to("Sample and thresholds")
    lead.save({"People in each wave": "3", "Respondents to top a language up to": "0"})
    lead.go_to("Planner")
    lead.sees("Too few people")
    lead.follow("Freeze")
    lead.press("Freeze the design")
    lead.sees("The design is frozen.")


def collect(lead, window):
    lead.follow("Overview", "Open the wave")
    lead.press("Open the wave")
    lead.follow("Participants’ links")
    lead.press("Make links")
    for number, answer in re.findall(r"^\| (\d) \| (.+) \|$", TUTORIAL, re.MULTILINE):
        lead.follow("Slots")
        lead.page.get_by_role("link", name=f"Slot {number}", exact=True).click()
        link = lead.page.get_by_text("/take-part/").first.inner_text()
        participant = Reader(window(link, PHONE), TUTORIAL)
        participant.press("I have read this, and I agree to take part")
        participant.fill({"The first answer": answer})
        participant.press("Send the answer")
        participant.sees("Thank you")


def judge(lead):
    lead.go_to("Team")
    lead.follow("Change roles")
    lead.tick("Judge", "Reviewer")
    lead.save()
    audit = lead.page.url
    lead.follow("Judging")
    lead.page.get_by_role("link", name="Declaration for audit").click()
    lead.page.get_by_label("English", exact=True).select_option("native")
    lead.save()
    lead.press("Start rating")
    for _answer in range(3):
        wrong = "bicycles" in lead.page.locator("#answer").inner_text()
        for choice in [*(["Issue", "Fact"] if wrong else ["Pass"]), "In the prompt's language"]:
            lead.page.get_by_role("radio", name=choice).first.check()
        lead.save()
    lead.sees("No answer is waiting")
    lead.page.goto(audit)


def publish(lead):
    lead.go_to("Language gates")
    for name in ("English", "Prompt equivalence", "Reference", "Measurement", "Adjudication"):
        lead.page.get_by_role("checkbox", name=name).first.check()
    lead.page.get_by_role("radio", name="Passed").check()
    lead.page.get_by_role("textbox").fill("I wrote and judged it all in English.")
    lead.press("Save the assessment")
    lead.follow("Overview", "Close the wave")
    lead.page.get_by_role("textbox").fill("Tutorial")
    lead.press("Close the wave")
    lead.go_to("Publish")
    lead.press("Publish without approval")
    lead.follow("Version 1")


def test_one_person_goes_from_an_empty_site_to_a_verified_card(site, window):
    start, verify = commands_in("docs/tutorial.md")
    lead = Reader(window(serve(site, *start)[-1]), TUTORIAL)
    lead.create_account()
    design(lead)
    collect(lead, window)
    judge(lead)
    publish(lead)

    lead.sees("Too few people for an overall score")
    card = lead.page.locator("main").text_content().lower()
    for disclosed in ("synthetic data", "single-rated", "early", "not independently approved"):
        assert disclosed in card
    with lead.page.expect_download() as download:
        lead.follow("Download the bundle")
    download.value.save_as(site.folder / download.value.suggested_filename)
    _, _, bundle, _, fingerprint = lead.page.get_by_text("geo1000 verify").inner_text().split()
    filled = {"BUNDLE": bundle, "FINGERPRINT": fingerprint}
    assert site.geo1000(*(filled.get(word, word) for word in verify)).startswith("VERIFIED")
