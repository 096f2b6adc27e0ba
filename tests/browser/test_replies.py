from playwright.sync_api import expect

from geo1000.publishing.replies.offering import revoke
from tests.browser.accessibility.checks import faults_of
from tests.geo1000.publishing.helpers import publish
from tests.geo1000.publishing.replies.helpers import EVIDENCE, STATEMENT, judged_audit, offer
from tests.geo1000.publishing.tampering import run_verify
from tests.panels.judging.helpers import make_judge


def test_a_vendor_disputes_a_verdict_and_the_card_shows_both_scores(lead, visit):
    audit, faults = judged_audit(lead), []
    revoke(offer(audit, "Vega Chat"), actor=lead)

    team = visit(f"/audits/{audit.slug}/replies/new/", lead)
    team.get_by_label("Who may reply").select_option(label="The vendor of Orion AI")
    team.get_by_role("button", name="Make the link").click()
    vendor = visit(team.locator("#secret").inner_text())
    vendor.get_by_role("link", name="Dispute this verdict").first.click()
    vendor.get_by_label("Why the verdict is wrong").fill(EVIDENCE)
    faults += faults_of(vendor)
    vendor.get_by_role("button", name="Send the dispute").click()
    vendor.get_by_role("link", name="Give a statement").click()
    vendor.get_by_label("Your statement").fill(STATEMENT)
    vendor.get_by_role("button", name="Send the statement").click()
    expect(vendor.get_by_text("Waits for a judge")).to_be_visible()
    faults += faults_of(vendor)
    team.get_by_role("link", name="Done").click()
    expect(team.get_by_text("Disputes that lack a judge: 1.")).to_be_visible()
    faults += faults_of(team)

    judge = visit("/judging/", make_judge(audit, "fresh"))
    judge.get_by_role("button", name="Start rating").click()
    expect(judge.get_by_text("[AI] is right")).to_be_visible()
    faults += faults_of(judge)
    judge.get_by_role("button", name="Pass, in the prompt’s language").click()
    expect(judge.get_by_text("No answer is waiting for you.")).to_be_visible()
    vendor.get_by_role("link", name="Finish your reply").click()
    vendor.get_by_role("button", name="Finish the reply").click()
    expect(vendor.get_by_text("Upheld", exact=True)).to_be_visible()
    team.get_by_role("link", name="The vendor of Orion AI").click()
    expect(team.get_by_role("link", name="Erase this statement")).to_be_visible()
    faults += faults_of(team)

    card = publish(audit)
    public = visit(card.get_absolute_url())
    for shown in ("As first judged 50.0", "With upheld disputes 75.0", "corrected <b>this</b>."):
        expect(public.locator("#replies")).to_contain_text(shown)
    faults += faults_of(public)
    assert run_verify(card.bundle.path).exit_code == 0
    assert faults == []
