import json
import re

from click.testing import CliRunner
from playwright.sync_api import expect

from geo1000.cli import main
from geo1000.results.recompute import catch_up
from tests.chromium import PHONE
from tests.factories import make_frozen
from tests.panels.fieldwork.helpers import invited, open_slot
from tests.panels.judging.helpers import make_judge
from tests.reading import words_of

# For each answer, the keys that a judge presses: a pass, and a Critical error of identity.
KEYS = {"It makes telescopes.": "1q\n", "It is a licensed law firm.": "3qa\n"}


def tables_of(page):
    return [words_of(table) for table in re.findall("<table.*?</table>", page, re.DOTALL)]


def test_after_capture_and_judging_the_dashboard_is_the_card_of_its_export(visit, lead, tmp_path):
    audit = make_frozen(lead, exploratory=2)
    for answer in KEYS:
        key = invited(audit, open_slot(audit, country="US"))
        page = visit(f"/take-part/?key={key}", viewport=PHONE)
        page.get_by_role("button", name="I agree").click()
        page.get_by_label("The first answer").fill(answer)
        page.get_by_role("button", name="Send the answer").click()
        expect(page.get_by_role("heading", name="Thank you")).to_be_visible()
    for name in ("first-judge", "second-judge"):
        page = visit("/judging/", make_judge(audit, name))
        with page.expect_navigation():
            page.get_by_role("button", name="Start rating").click()
        for _ in KEYS:
            keys = KEYS[page.locator("#answer").inner_text()]
            with page.expect_navigation():
                page.keyboard.type(keys)
    catch_up()

    page = visit(f"/audits/{audit.slug}/figures/", lead)
    with page.expect_download() as download:
        page.get_by_role("link", name="Download its study").click()
    study, printed = tmp_path / "study.zip", tmp_path / "card.html"
    download.value.save_as(study)
    result = CliRunner().invoke(main, ["card", str(study), "--json", "--html", str(printed)])

    card = json.loads(result.stdout)
    assert card["languages"]["rows"]["en"]["score"]["value"] == 0.5
    assert page.request.get(f"/api/v1/audits/{audit.slug}/figures/").json()["card"] == card
    shown = tables_of(page.content())
    assert shown == tables_of(printed.read_text("utf-8"))
    assert any("English en Exploratory" in table for table in shown)
