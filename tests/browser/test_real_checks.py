"""GPT-4's real labels of 1,488 answers, corrected by people's verdicts on about 300 of them."""

import json
from dataclasses import replace
from zipfile import ZipFile

import polars as pl
import pytest
from playwright.sync_api import expect

from panels.audits.models import Audit
from panels.judging.labels.drawing import labelled_study
from panels.judging.labels.outside_checks import ids_behind
from panels.method.draws.checks import check_chances, draw_checks
from panels.method.questions.cells import PRODUCT, Cells
from panels.method.questions.figures import parts_by
from panels.method.study import OBSERVATIONS
from tests.browser.test_design import follow, press
from tests.geo1000.publishing.tampering import run_verify
from tests.sidebar import go_to

FULLY_JUDGED = 816 / 1488
OUTCOMES = {"Yes": "PASS", "No": "ISSUE"}
DRAWS = 500


@pytest.fixture
def answers(shared):
    """Each answer is a question of its own."""
    rows = pl.read_csv(shared / "data/nq301/answers.csv", infer_schema=False).with_row_index()
    key = pl.format("a{}", "index")
    return rows.select(
        "prompt",
        "answer",
        id=key,
        question=key,
        language=pl.lit("en"),
        label=pl.col("gpt4").replace_strict(OUTCOMES, default="UNKNOWN"),
        verdict=pl.col("human").replace_strict(OUTCOMES),
    )


@pytest.fixture
def upload(tmp_path):
    def send(page, rows, field="File"):
        rows.write_csv(tmp_path / "table.csv")
        page.get_by_label(field).and_(page.locator("[type=file]")).set_input_files(
            tmp_path / "table.csv"
        )
        press(page, "Preview")
        press(page, "Import")

    return send


def design(page, questions, upload):
    follow(page, "Start an audit")
    page.get_by_label("Question audit").check()
    page.get_by_label("Name of the audit").fill("Open questions")
    page.get_by_label("Accountable owner").fill("Example Audit Office")
    press(page, "Start")
    page.get_by_label("Products to add").fill("Answering systems")
    page.get_by_label("Imported from a table").check()
    page.get_by_label("Topics").fill("Trivia")
    press(page, "Save and continue")
    page.get_by_label("Languages to add").fill("en")
    page.get_by_label("One judge alone").check()
    page.get_by_label("Times that each question is asked").fill("1")
    press(page, "Save and continue")
    follow(page, "Import questions")
    upload(page, questions, "Or choose a file")
    expect(page.get_by_text("Questions: 1,488.")).to_be_visible()

    go_to(page, "Assisted judging")
    page.get_by_label("A model labels every answer").check()
    page.get_by_label("Model whose labels are imported").fill("GPT-4")
    page.get_by_label("The model’s instructions").fill("Say whether the answer is correct.")
    press(page, "Save")
    go_to(page, "Review and freeze")
    press(page, "Freeze the design")


def coverage(study, verdicts):
    """The share of seeded draws whose interval holds the fully judged score."""
    chances, held = check_chances(study, 1, 300), 0
    rows = study.observations.drop("outcome", "check_chance", "checked").join(verdicts, on="id")
    thresholds = study.header.thresholds
    for seed in range(DRAWS):
        drawn = rows.join(draw_checks(chances, f"draw {seed}").drop("certain"), on="id")
        outcome = pl.when("checked").then("verdict").cast(OBSERVATIONS["outcome"])
        cells = Cells.of(replace(study, observations=drawn.with_columns(outcome=outcome))).table
        (part,) = parts_by(cells, PRODUCT, thresholds).values()
        score = part.figure(thresholds)["score"]
        held += score["low"] <= FULLY_JUDGED <= score["high"]
    return held / DRAWS


def test_from_imported_labels_to_a_verified_score(answers, upload, lead, visit):
    page = visit("/", lead)
    design(page, answers.select("question", "language", "prompt"), upload)
    follow(page, "Open the wave")
    press(page, "Open the wave")
    home = page.url
    follow(page, "Import answers")
    upload(page, answers.select("id", "question", "answer"))
    expect(page.get_by_text("Rows added: 1,488.")).to_be_visible()
    go_to(page, "Labels and checks")
    follow(page, "Import labels")
    upload(page, answers.select("id", "label"))
    expect(page.get_by_text("model-labelled, not checked")).to_be_visible()

    page.goto(home)
    follow(page, "Close the wave")
    press(page, "Close the wave")
    audit, verdicts = Audit.objects.get(), answers.select("id", "verdict")

    assert coverage(labelled_study(audit, 1), verdicts) >= 0.95

    go_to(page, "Labels and checks")
    follow(page, "Choose a budget of checks")
    page.get_by_label("Budget", exact=True).fill("300")
    press(page, "Draw the checks")
    with page.expect_download() as download:
        follow(page, "CSV")
    checks = pl.read_csv(download.value.path()).select(
        "observation", id=pl.col("observation").replace(ids_behind(audit)), judge=pl.lit("People")
    )
    assert 220 < checks.height < 390
    follow(page, "Import ratings")
    upload(page, checks.join(verdicts, on="id").select("observation", "judge", outcome="verdict"))
    expect(page.get_by_text(f"Rows added: {checks.height}.")).to_be_visible()

    go_to(page, "Publish")
    press(page, "Publish without approval")
    public = visit(page.get_by_role("link", name="Version 1").get_attribute("href"))
    expect(public.locator("main")).to_contain_text("GPT-4")
    with public.expect_download() as download:
        public.locator("a[href$='bundle.zip']").first.click()
    assert run_verify(download.value.path()).exit_code == 0
    with ZipFile(download.value.path()) as archive:
        card = json.loads(archive.read("data/card.json"))
    assert (card["checks"]["draw"], card["checks"]["unchecked"]) == ("site", 1488 - checks.height)
    score = card["waves"]["1"]["Trivia"]["Answering systems"]["score"]
    # The site's secret is not seeded, so this allows five standard errors.
    assert score["value"] == pytest.approx(FULLY_JUDGED, abs=0.11)
