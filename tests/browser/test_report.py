"""A report as its lead and its client meet it: by the link, as a file, and on paper."""

import re

from playwright.sync_api import expect

from panels.audits.waves import open_wave
from tests.browser.accessibility.checks import faults_of
from tests.geo1000.publishing.reporting import CLAIM, wave_with_a_claim
from tests.panels.fieldwork.helpers import picture
from tests.question_audits import make_question_audit

LOGO_WIDTH = "document.querySelector('.letterhead img').naturalWidth"


def test_from_the_form_to_a_printed_file(visit, lead, tmp_path):
    audit = make_question_audit(lead, exploratory=2, repeats=1)
    wave_with_a_claim(audit)
    open_wave(audit.wave_set.get(number=2), actor=lead)
    wave_with_a_claim(audit)

    team = visit(f"/audits/{audit.slug}/reports/", lead)
    team.get_by_label("Prepared for").fill("Example Bank")
    logo = {"name": "logo.png", "mimeType": "image/png", "buffer": picture()}
    team.get_by_label("Your logo").set_input_files(logo)
    team.get_by_role("button", name="Prepare a draft").click()
    expect(team.get_by_text("Draft: not sealed")).to_be_visible()
    team.get_by_role("button", name="Seal without approval").click()
    team.get_by_role("link", name="Make a link").click()
    team.get_by_label("Who it is for").fill("The board")
    team.get_by_role("button", name="Make the link").click()
    link = team.locator("#secret").inner_text()
    team.get_by_role("link", name="Done").click()
    expect(team.get_by_role("row", name="The board")).to_be_visible()
    faults = faults_of(team)

    client = visit(link)
    expect(client.get_by_text(CLAIM)).to_be_visible()
    faults += faults_of(client)
    client.emulate_media(color_scheme="dark")
    client.get_by_role("link", name="Türkçe").click()
    expect(client.locator("html")).to_have_attribute("lang", "tr")
    faults += faults_of(client)
    assert faults == []

    with client.expect_download() as download:
        client.locator("a[href^='report.html']").click()
    download.value.save_as(file := tmp_path / "report.html")
    asked = []
    client.on("request", lambda request: asked.append(request.url))
    client.goto(file.as_uri())
    assert [address for address in asked if not address.startswith("data:")] == [file.as_uri()]
    assert client.evaluate(LOGO_WIDTH) == 40
    expect(client.locator(".letterhead")).to_have_css("display", "flex")
    assert 2 <= len(re.findall(rb"/Type /Page\b", client.pdf(format="A4"))) <= 6

    team.get_by_role("link", name="Revoke").click()
    team.get_by_role("button", name="Revoke").click()
    expect(team.get_by_text("The link is revoked.")).to_be_visible()
    assert client.goto(link).status == 410
    assert faults_of(client) == []
