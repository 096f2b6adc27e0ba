from playwright.sync_api import expect

from geo1000.results.recompute import recompute
from tests.languages.reviewing import add_fact, next_wave, wrong
from tests.panels.fieldwork.helpers import observe
from tests.panels.judging.helpers import judge
from tests.sidebar import go_to


def test_a_reviewer_assesses_traces_explains_and_compares(transactional_db, audit, reviewer, visit):
    for _ in range(6):
        judge(observe(audit, country="TR"))
        wrong(audit, "tr", country="DE", links=["https://example.org/tr/prices"])
    next_wave(audit)
    for _ in range(2):
        judge(observe(audit, country="TR"))
    wrong(audit, "tr", country="DE")
    add_fact(audit, country="DE")
    recompute(audit)
    page = visit(f"/audits/{audit.slug}/gates/", reviewer)

    page.get_by_label("Tick every row shown").check()
    for gate in ("Prompt equivalence.", "Reference parity.", "Measurement parity."):
        page.get_by_label(gate).check()
    page.get_by_label("Passed", exact=True).check()
    page.get_by_label("Evidence").fill("Compared the wordings, the sites and the screenshots.")
    page.get_by_role("button", name="Save the assessment").click()
    expect(page.locator(".gates .tag.good")).to_have_count(9)

    go_to(page, "Findings")
    page.get_by_role("link", name="makes telescopes").click()
    page.get_by_text("Trace this finding").click()
    page.get_by_label("Turkish").check()
    page.get_by_label("The AI provider:").check()
    page.get_by_label("Evidence", exact=True).fill("Our judges misread the price list.")
    page.get_by_role("button", name="Save the tracing").click()
    expect(page.get_by_role("alert")).to_contain_text("Adjudication parity: Not assessed")
    page.get_by_label("The audit:").check()
    page.get_by_role("button", name="Save the tracing").click()
    expect(page.get_by_role("row", name="Turkish 1, 2 7 The audit")).to_be_visible()

    go_to(page, "Countries by language")
    page.get_by_role("link", name="Germany × Turkish").click()
    page.get_by_label("Telescopes are not sold here.").check()
    page.get_by_label("Evidence").fill("The German price list has no telescopes.")
    page.get_by_role("button", name="Save the explanation").click()
    expect(page.get_by_role("heading", name="A real local difference")).to_be_visible()

    recompute(audit)
    go_to(page, "Compare")
    expect(page.get_by_role("heading", name="Wave 2 against Wave 1")).to_be_visible()
    go_to(page, "Figures")
    expect(page.locator("#gates")).to_contain_text("Explained by a local reference fact: 1.")
