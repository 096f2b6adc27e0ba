"""docs/question-tutorial.md, followed step by step on a site of its own."""

import json
import re
from itertools import count

from playwright.sync_api import expect

from tests.browser.manual.reader import Reader
from tests.manual import commands_in, serve
from tests.paths import ROOT

TUTORIAL = (ROOT / "docs/question-tutorial.md").read_text()
RIGHT, WRONG = "Acme makes telescopes.", "The warranty lasts one year."
FACT = "The warranty lasts three years."


def label(asked):
    sheet = json.loads(asked.wording)
    if WRONG not in sheet["answer"]:
        return json.dumps({"outcome": "PASS"})
    [fact] = [one["id"] for one in sheet["reference_facts"] if FACT in one.values()]
    return json.dumps({"outcome": "ISSUE", "error": "FACT", "fact": fact, "quote": WRONG})


def models(warranty):
    numbers = count()  # Answers that are all the same would count as one.

    def text(asked):
        if asked.model == "vega-2":
            return label(asked)
        return f"{warranty if 'warranty' in asked.wording else RIGHT} ({next(numbers)})"

    return text


def describe(folder, address):
    files = re.findall(r"`(\w+\.\w+)`[^`]*:\n\n```(?:toml|csv)\n(.*?)```", TUTORIAL, re.DOTALL)
    assert {name for name, _ in files} == {path.name for path in folder.iterdir()}
    for name, text in files:
        (folder / name).write_text(text.replace("http://127.0.0.1:11434/v1", address))


def read_findings(lead):
    lead.follow("See what is probably wrong", "Open the labels")
    lead.tick("English")
    lead.press("Open the labels")
    lead.follow("See the findings")


def reload_until(lead, text):
    """Figures are computed a moment after a change."""
    for _attempt in range(120):
        if lead.page.get_by_text(text).count():
            return
        lead.page.wait_for_timeout(500)
        lead.page.reload()
    raise AssertionError(lead.page.locator("main").inner_text())


def check(lead):
    lead.follow("Overview", "Become a judge yourself")
    lead.tick("Judge")
    lead.save()
    lead.follow("Overview", "Choose a budget of checks")
    lead.page.get_by_role("spinbutton").fill("32")
    lead.press("Draw the checks")
    lead.follow("Judging", "Declare your languages")
    lead.page.get_by_label("English", exact=True).select_option("native")
    lead.save()
    lead.follow("Invite a judge, or check the answers although you have read their labels")
    lead.press("Allow it for this wave")
    lead.follow("Judging")
    with lead.page.expect_navigation():
        lead.press("Start rating")
    for _answer in range(32):
        rate(lead)
    # The share is random, and about once in a thousand waves it holds no answer.
    if not lead.page.get_by_text("No answer is waiting").count():
        lead.follow("Invite a second judge, or finish without one")
        lead.tick("English")
        lead.page.get_by_role("textbox").fill("I work alone.")
        lead.press("Finish these answers")
        lead.sees("The answers have their verdicts.")


def rate(lead):
    with lead.page.expect_navigation():
        if WRONG not in lead.page.locator("#answer").inner_text():
            lead.press("Pass, in the prompt’s language: save")
            return
        for choice in ("Issue", "Fact", "In the prompt's language"):
            lead.page.get_by_role("radio", name=choice).first.check()
        lead.page.get_by_label("Fact that it contradicts").select_option(index=1)
        lead.press("Save and go to the next")


def hand_over(lead):
    lead.follow("Prepare a private report")
    lead.fill({"Prepared for": "Acme"})
    lead.press("Prepare a draft", "Seal without approval")
    lead.follow("Make a link")
    lead.fill({"Who it is for": "Marketing"})
    lead.press("Make the link")
    return lead.page.get_by_text("/report/?key=").inner_text()


def test_one_person_goes_from_a_folder_to_findings_and_a_report(site, window, provider_server):
    init, run, start, again = commands_in("docs/question-tutorial.md")
    site.geo1000(*init)
    describe(site.folder / init[-1], provider_server.url)
    provider_server.text = models(WRONG)
    slug = site.run("geo1000", *run, "--yes").stdout.split()[-1]
    overview = f"{site.url}/audits/{slug}/"

    lead = Reader(window(serve(site, *start)[-1]), TUTORIAL)
    lead.create_account()
    lead.page.get_by_role("link", name="Acme, monthly").click()
    read_findings(lead)
    reload_until(lead, WRONG)
    lead.sees("model-labelled, not checked")

    check(lead)
    lead.page.goto(overview)
    report = window(hand_over(lead)).locator("body")
    for said in (WRONG, FACT, "1 finding is open", "Not independently approved", "not blind"):
        expect(report).to_contain_text(said)
    expect(report.locator(".labels")).to_contain_text("Checks that were not blind")
    expect(report.locator("h1")).to_contain_text("Orion AI scores 50 out of 100")

    provider_server.text = models(FACT)
    site.geo1000(*again, "--yes")
    lead.page.goto(overview)
    read_findings(lead)
    reload_until(lead, "1 is gone")
