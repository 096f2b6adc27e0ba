from django.urls import reverse
from playwright.sync_api import expect

from tests.chromium import PHONE
from tests.factories import make_member
from tests.panels.fieldwork.helpers import auditor_of, observe, screenshot
from tests.panels.judging.helpers import judge
from tests.panels.observations.helpers import sent_by_participant
from tests.sidebar import go_to

HOSTILE = "\n<script>alert(1)</script>  <b>تصنع</b>\n"


def test_an_auditor_checks_each_capture_in_one_click(frozen, visit):
    sent_by_participant(frozen, HOSTILE, screenshots=[screenshot()])
    second = sent_by_participant(frozen)
    page = visit(reverse("observations:list", args=[frozen.slug]), auditor_of(frozen), PHONE)
    page.get_by_role("link", name="Check the next capture").click()
    expect(page.get_by_alt_text("Screenshot 1")).to_have_js_property("naturalWidth", 40)
    assert page.locator("#answer").text_content() == HOSTILE
    page.get_by_role("button", name="Save and check the next").click()
    expect(page.get_by_role("heading", level=1)).to_contain_text(second.code)
    page.get_by_label("Wrong product").check()
    page.get_by_role("button", name="Save and check the next").click()
    expect(page.get_by_text("No capture is left to check.")).to_be_visible()
    expect(page.get_by_text("Invalid: Wrong product")).to_be_visible()


def test_a_reviewer_rejects_a_removal_and_the_lead_erases_the_participant(frozen, lead, visit):
    reviewer = make_member(frozen, "reviewer")
    seen = judge(observe(frozen), "CRITICAL")
    page = visit(reverse("observations:detail", args=[frozen.slug, seen.pk]), lead)
    page.get_by_text("Check or change the validity").click()
    page.get_by_label("Duplicate").check()
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_text("Removal requested")).to_be_visible()

    review = visit(reverse("observations:removals", args=[frozen.slug]), reviewer)
    review.get_by_role("button", name="Reject").click()
    expect(review.get_by_text("No request waits.")).to_be_visible()

    go_to(page, "Erasure")
    page.get_by_label("Pseudonym").fill(seen.participant.pseudonym)
    page.get_by_role("button", name="Find").click()
    page.get_by_role("link", name=f"Erase {seen.participant}").click()
    page.get_by_role("button", name="Erase this participant").click()
    expect(page.get_by_role("alert")).to_contain_text("Tick the box")
    page.get_by_label("I understand").check()
    page.get_by_role("button", name="Erase this participant").click()
    expect(page.get_by_text("The participant is erased.")).to_be_visible()
    page.goto(reverse("observations:detail", args=[frozen.slug, seen.pk]))
    expect(page.get_by_text("Request rejected")).to_be_visible()
    assert "telescopes" not in page.content()


def test_a_lead_maps_imports_searches_and_exports(frozen, lead, visit):
    page = visit(reverse("observations:import", args=[frozen.slug]), lead)
    content = "id;country;language;verdict;answer\n1;Türkiye;tr;iyi;IŞIK\n2;US;en;;Light\n"
    file = {"name": "rows.csv", "mimeType": "text/csv", "buffer": content.encode()}
    page.get_by_label("File", exact=True).set_input_files(file)
    page.get_by_label("does not record").check()
    page.get_by_role("button", name="Preview").click()
    page.locator("select[name=outcome]").select_option("verdict")
    page.get_by_role("button", name="Check again").click()
    page.get_by_label("“iyi” in outcome means").select_option("PASS")
    page.get_by_role("button", name="Check again").click()
    page.get_by_role("button", name="Import").click()
    expect(page.get_by_text("Rows added: 2.")).to_be_visible()
    page.get_by_label("Words in the answer").fill("ışık")
    page.get_by_role("button", name="Search").click()
    expect(page.locator("tbody tr")).to_have_count(1)
    with page.expect_download() as download:
        page.get_by_role("link", name="CSV").first.click()
    text = download.value.path().read_text(encoding="utf-8")
    assert ("IŞIK" in text, "PASS" in text, "Light" in text) == (True, True, False)
