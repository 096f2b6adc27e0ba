"""From a table of people to a judge who is flagged and sent back."""

import csv
from urllib.parse import urlsplit

from playwright.sync_api import expect

from panels.audits.team.invitations import accept
from panels.judging import queue
from panels.judging.known_answers.drafts import Written
from panels.judging.known_answers.making import write
from panels.judging.ratings import rate
from tests.browser.accessibility.checks import faults_of
from tests.browser.test_design import follow, press
from tests.factories import make_user
from tests.panels.judging.helpers import assessment
from tests.question_audits import answer_all, make_question_audit

PEOPLE = "email,roles,languages,organisation\nnew@example.org,judge; coordinator,en,North Radio\n"


def test_a_judge_is_invited_practises_is_flagged_and_is_sent_back(lead, visit, tmp_path):
    audit = make_question_audit(lead, languages=["en"], repeats=6)
    answer_all(audit)
    for number in range(5):
        gold = Written("gold", "en", f"It costs {number} euros.", "ISSUE", question="prices")
        write(audit, gold, actor=lead)

    def look(page):
        assert faults_of(page) == []

    page = visit(f"/audits/{audit.slug}/team/", lead)
    follow(page, "Invite from a table")
    (tmp_path / "people.csv").write_text(PEOPLE)
    page.get_by_label("File").set_input_files(tmp_path / "people.csv")
    press(page, "Preview")
    press(page, "Import")
    with page.expect_download() as links:
        follow(page, "Links as CSV")
    [row] = csv.DictReader(links.value.path().read_text("utf-8-sig").splitlines())
    user = make_user("new")
    accept(urlsplit(row["link"]).path.split("/")[-2], actor=user)

    page.goto(f"/audits/{audit.slug}/judging/")
    follow(page, "Practice and gold items")
    follow(page, "Write an item")
    page.get_by_label("Practice: judges").check()
    page.get_by_label("Answer", exact=True).fill("It makes **telescopes**.")
    page.get_by_label("Pass", exact=True).check()
    page.get_by_label("Why that outcome is right").fill("The register says the same.")
    press(page, "Save")
    look(page)

    own = visit("/judging/", user)
    follow(own, "Declare your languages")
    press(own, "Save")
    press(own, "Practise")
    press(own, "Pass, in the prompt’s language: save")
    expect(own.get_by_text("The register says the same.")).to_be_visible()
    expect(own.get_by_text("You are qualified for this language.")).to_be_visible()
    look(own)
    for _item in range(20):
        rate(queue.next_item(actor=user).pk, assessment(), actor=user)
    own.goto("/coordinating/")
    expect(own.get_by_role("cell", name="20", exact=True)).to_be_visible()

    follow(page, "Judges’ quality")
    expect(page.get_by_text("Passes wrong answers")).to_be_visible()
    look(page)
    page.get_by_role("link", name="Pause New").click()
    page.get_by_label("Reason").fill("Passes everything.")
    page.get_by_label("Send all their ratings back").check()
    press(page, "Pause")
    expect(page.get_by_text("Ratings sent back: 15.")).to_be_visible()
