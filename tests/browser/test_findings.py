from dataclasses import replace

from playwright.sync_api import expect

from geo1000.demo import monitor, script
from geo1000.demo.team import create_team
from tests.browser.accessibility.checks import faults_of
from tests.sidebar import go_to


def test_the_demo_leads_from_a_claim_to_its_page_and_to_the_mentions(visit):
    team, shape = create_team(), script.MonitorSize(["en", "tr"], questions=2, repeats=4)
    monitor.build_monitor(replace(script.SMALL, monitor=shape), team)
    page = visit(f"/audits/{monitor.SLUG}/", team.viewer)

    page.get_by_role("link", name="costs 240 euros").click()
    expect(page.get_by_role("heading", level=1)).to_contain_text("Gone")
    expect(page.locator(".versus")).to_contain_text("190 avrodur")
    faults = faults_of(page)
    page.get_by_role("link", name="example.org/old-prices").click()
    expect(page.get_by_role("link", name=monitor.OLD_PRICES)).to_be_visible()
    faults += faults_of(page)
    for name in ("Findings", "Sources", "Mentions"):
        go_to(page, name)
        faults += faults_of(page)
    page.get_by_role("link", name="The matches of Sample Optics").click()
    expect(page.locator("mark", has_text="Sample Optics").first).to_be_visible()
    assert faults + faults_of(page) == []
