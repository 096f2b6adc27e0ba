"""From nothing to answers in a judge's queue, with a real model behind the connection."""

from playwright.sync_api import expect

from panels.audits.models import Audit
from panels.collecting.runs import collector
from panels.judging.queue import waiting_count
from tests.browser.accessibility.checks import faults_of
from tests.browser.test_design import follow, press
from tests.panels.judging.helpers import make_judge
from tests.providers.llama import MODEL


def test_by_the_browser(visit, lead, llama_server):
    page = visit("/audits/new/", lead)
    page.get_by_label("Question audit").check()
    page.get_by_label("Name of the audit").fill("Lyra Bank, monthly")
    page.get_by_label("Accountable owner").fill("Example Audit Office")
    press(page, "Start")
    page.get_by_label("Products to add").fill("Orion AI")
    page.get_by_label("Collected through its API").check()
    page.get_by_label("Client").fill("Lyra Bank")
    press(page, "Save and continue")
    page.get_by_label("Languages to add").fill("English")
    press(page, "Save and continue")
    follow(page, "Add a question")
    page.get_by_label("Short name").fill("identity")
    page.get_by_label("Wording in English").fill("What does {entity} do?")
    press(page, "Save")
    audit = Audit.objects.get()
    page.goto(f"/audits/{audit.slug}/who/")
    follow(page, "Choose a model")
    page.get_by_label("Provider", exact=True).select_option("compatible")
    page.get_by_label("Model", exact=True).fill(MODEL)
    page.get_by_label("Address").fill(llama_server)
    page.get_by_label("Most tokens in an answer").fill("16")
    press(page, "Save")
    page.goto(f"/audits/{audit.slug}/freeze/")
    press(page, "Freeze the design")

    follow(page, "See the cost and start")
    expect(page.locator(".figures")).to_contain_text("Requests to send4")
    assert not faults_of(page)
    press(page, "Start collecting")
    expect(page.locator("#progress")).to_contain_text("Done")  # without a reload by hand
    expect(page.locator("#progress")).to_contain_text("4 / 4")
    assert not faults_of(page)
    with collector._running:  # so that its thread has ended
        assert audit.wave_set.get().closed_at

    judge = make_judge(audit)
    assert waiting_count(judge, audit) == 4
    page = visit("/judging/", judge)
    page.get_by_role("main").get_by_role("button").first.click()
    expect(page.get_by_text("What does Lyra Bank do?")).to_be_visible()


def test_by_the_command(new_site, llama_server):
    site = new_site(blank=True)
    site.geo1000("init", "--questions", "audit")
    file = site.folder / "audit/audit.toml"
    text = file.read_text().replace("http://127.0.0.1:8080/v1", llama_server)
    text = text.replace("orion-1", MODEL).replace("repeats = 4", "repeats = 1")
    file.write_text(text.replace("# max_tokens = 8192", "max_tokens = 16"))
    assert "Wave 1 is closed: 6 of 6" in site.geo1000("run", "audit", "--yes")
    waiting, answers = site.inside("waiting_for_a_judge", module="tests.system.sites.collecting")
    assert waiting == 4  # The other two are to the open question.
    assert all(text.strip() and model == MODEL for text, model in answers)
