"""§37.3: one sentinel answer in a small country calls the entity a licensed law firm."""

from playwright.sync_api import expect

from geo1000.publishing.actions import approve, ask
from geo1000.results.recompute import recompute
from panels.audits.models import Role
from tests.chromium import PHONE
from tests.factories import make_frozen, make_member, make_user
from tests.panels.fieldwork.helpers import observe
from tests.panels.judging.helpers import judge
from tests.sentinels.alarming import LAW_FIRM, answer_sample, close_every_wave


def record(page, evidence, button):
    page.get_by_role("textbox", name="Evidence").fill(evidence)
    page.get_by_role("button", name=button).click()


def test_a_critical_event_in_a_small_country_is_confirmed_and_earns_it_no_score(visit):
    lead = make_user("lead", may_create_audits=True)
    audit = make_frozen(lead, seed=1)
    reviewer = make_member(audit, Role.REVIEWER)
    judge(observe(audit, LAW_FIRM, country="MT", panel="SENTINEL"), "CRITICAL", error="IDENTITY")
    recompute(audit)

    page = visit(f"/audits/{audit.slug}/", reviewer)
    page.get_by_role("link", name="Review alarms").click()
    expect(page.get_by_role("row", name="Malta")).to_contain_text("candidate (SA-5)")
    page.get_by_label("Tick every alarm").check()
    page.get_by_role("button", name="Escalate the chosen alarms").click()
    expect(page.get_by_text(LAW_FIRM)).to_be_visible()
    page.wait_for_load_state()
    page.get_by_role("button", name="Tick all six points").click()
    page.keyboard.type("The screenshot shows the first answer.")
    page.keyboard.press("Control+Enter")
    page.get_by_label("The AI product").check()
    record(page, "The register lists no legal services.", "Record the source")
    record(page, "Three people from another recruiter.", "Record the replication")
    expect(page.get_by_text("Slots without an answer: 3.")).to_be_visible()

    answer_sample(audit, "REPLICATION", "CRITICAL")
    page.reload()
    page.get_by_label("1 in 2 people: draw 7 slots").check()
    record(page, "Two of four people saw it.", "Record the sample")
    expect(page.get_by_text("Slots without an answer: 7.")).to_be_visible()
    answer_sample(audit, "TARGETED", "CRITICAL", "CRITICAL")
    recompute(audit)

    page.reload()
    expect(page.get_by_text("4 different people saw this event.")).to_be_visible()
    page.get_by_label("A repeated pattern").check()
    page.get_by_label("Malta").check()
    page.get_by_label("It affects conformance").check()
    record(page, "It came back in both samples.", "Record the decision")
    expect(page.get_by_role("alert")).to_contain_text("Malta has not earned a score")
    page.get_by_label("Malta").uncheck()
    page.get_by_role("button", name="Record the decision").click()
    expect(page.get_by_text("A lead can accept it.")).to_be_visible()

    page = visit(f"/audits/{audit.slug}/", lead, PHONE)
    page.get_by_role("link", name="Accept incident monitoring").click()
    page.get_by_role("button", name="Monitor Malta from wave 2").click()
    expect(page.get_by_role("status")).to_contain_text("SF-4")
    assert audit.slots.filter(country="MT", panel="SENTINEL", wave__number=2).count() == 3

    close_every_wave(audit)
    approve(ask(audit, actor=lead), actor=reviewer)
    page = visit(f"/cards/{audit.slug}/")
    for told in (
        "No alarm is open. 1 escalation confirmed a Critical event.",
        "A repeated pattern. It has a Critical effect on conformance.",
        "In the replication, 1 of 3 new people saw it again.",
        "No score, and so no rate, has been earned for: Malta.",
    ):
        expect(page.locator("#alarms")).to_contain_text(told)
    malta = page.request.get(f"/cards/{audit.slug}/card.json").json()["countries"]["rows"]["MT"]
    assert (malta["ladder"], malta["score"], malta["frequency"]) == ("CS-2", None, "SF-4")
