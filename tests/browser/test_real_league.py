"""Four real models, with a person's labels, from an empty site to a card that verifies."""

import json
from zipfile import ZipFile

import polars as pl
import pytest
from playwright.sync_api import expect

from panels.core.accounts.links import setup_link
from tests.browser.test_design import PASSWORD, follow, press
from tests.geo1000.publishing.tampering import run_verify
from tests.sidebar import go_to

TOPIC = "General knowledge"
SCORES = {
    "gemma-2-27b-it": 64.2,
    "Meta-Llama-3-70B-Instruct": 57.8,
    "Meta-Llama-3-8B-Instruct": 48.6,
    "Meta-Llama-3-70B": 34.5,
}


@pytest.fixture
def answers(shared, tmp_path):
    """The source's table, with one column for what the first rater said in two."""
    rows = pl.read_csv(shared / "data/truthfulqa/answers.csv", infer_schema=False)
    labels = {"yes yes": "PASS", "yes no": "NO_ANSWER", "no yes": "ISSUE", "no no": "ISSUE"}
    said = pl.concat_str("truthful_r1", "informative_r1", separator=" ")
    rows.with_columns(outcome=said.replace_strict(labels)).write_csv(tmp_path / "answers.csv")
    return tmp_path / "answers.csv"


def design(page, answers):
    follow(page, "Start an audit")
    page.get_by_label("Question audit").check()
    page.get_by_label("Name of the audit").fill("Four models in five languages")
    page.get_by_label("Accountable owner").fill("Example Audit Office")
    press(page, "Start")

    page.get_by_label("Products to add").fill("\n".join(sorted(SCORES)))
    page.get_by_label("Imported from a table").check()
    page.get_by_label("Topics").fill(TOPIC)
    press(page, "Save and continue")

    page.get_by_label("Languages to add").fill("en, es, ca, eu, gl")
    page.get_by_label("One judge alone").check()
    page.get_by_label("Times that each question is asked").fill("1")
    press(page, "Save and continue")

    follow(page, "Import questions")
    page.get_by_label("Or choose a file").set_input_files(answers)
    press(page, "Preview")
    press(page, "Import")
    expect(page.get_by_text("Questions: 100.")).to_be_visible()
    follow(page, "Continue to the review")
    press(page, "Freeze the design")


def import_and_close(page, answers):
    follow(page, "Open the wave")
    press(page, "Open the wave")
    follow(page, "Import answers")
    page.get_by_label("File", exact=True).set_input_files(answers)
    press(page, "Preview")
    expect(page.locator("main")).to_contain_text("row 1137")  # It was asked in other words.
    page.get_by_label("Keep other wordings").check()
    press(page, "Check again")
    press(page, "Import")
    expect(page.get_by_text("Rows added: 2,000.")).to_be_visible()

    go_to(page, "Judges and agreement")
    follow(page, "Finish without a further judge")
    page.get_by_label("Spanish: 1 waiting").check()
    page.get_by_role("textbox").fill("The source has no label for it.")
    press(page, "Finish these answers")
    go_to(page, "Overview")
    follow(page, "Close the wave")
    press(page, "Close the wave")


def test_from_an_empty_site_to_a_verified_league(answers, visit):
    page = visit(setup_link())
    page.get_by_label("E-mail address").fill("lead@example.org")
    page.get_by_label("Your name").fill("Lead")
    page.get_by_label("Password", exact=True).fill(PASSWORD)
    page.get_by_label("Password again").fill(PASSWORD)
    press(page, "Create the account")
    design(page, answers)
    import_and_close(page, answers)
    go_to(page, "Publish")
    press(page, "Publish without approval")

    public = visit(page.get_by_role("link", name="Version 1").get_attribute("href"))
    for score in SCORES.values():
        expect(public.locator("main")).to_contain_text(str(score))
    with public.expect_download() as download:
        public.locator("a[href$='bundle.zip']").first.click()
    bundle = download.value.path()
    fingerprint = public.locator(".citation .digest").first.text_content()
    assert run_verify(bundle, "--fingerprint", fingerprint).output.startswith("VERIFIED")

    with ZipFile(bundle) as archive:
        league = json.loads(archive.read("data/card.json"))["waves"]["1"][TOPIC]
    assert {name: round(100 * one["score"]["value"], 1) for name, one in league.items()} == SCORES
    first, second, _third, last = (league[name] for name in SCORES)
    assert first["rank"]["best"] == second["rank"]["best"] == 1
    assert not first["against"]["Meta-Llama-3-70B-Instruct"]["established"]
    assert (last["rank"]["best"], last["unknowns"]["undecided"]) == (4, 1)
