from playwright.sync_api import expect

from geo1000.lifecycle.freezing.actions import freeze
from panels.audits.criteria.news import news_criteria
from panels.audits.models import Role
from panels.audits.waves import open_wave
from tests.browser.accessibility.checks import faults_of
from tests.chromium import PHONE
from tests.factories import make_draft, make_frozen, make_member, make_user
from tests.panels.fieldwork.helpers import observe
from tests.panels.judging.helpers import make_judge

ARABIC = "Orion AI: شركة Example Instruments هي مكتب محاماة مرخص يقدم خدمات قانونية <b>للجميع</b>."


def start(page):
    expect(page.get_by_role("button", name="Start rating")).to_be_focused()
    page.keyboard.press("Enter")
    page.wait_for_url("**/items/*/")
    return page


def test_two_judges_disagree_on_an_arabic_answer_and_a_third_decides(visit):
    lead = make_user("lead", may_create_audits=True)
    audit = make_frozen(lead)
    answer = observe(audit, ARABIC, language="ar")
    second, third = make_judge(audit, "second-judge"), make_judge(audit, "third-judge")

    page = visit("/judging/", make_member(audit, Role.JUDGE, "first-judge"))
    page.get_by_role("link", name="Declare your languages").click()
    page.get_by_label("Arabic").select_option("native")
    page.get_by_role("button", name="Save").click()
    shown = start(page).locator("#answer")
    expect(shown).to_have_text(ARABIC.replace("Orion AI", "[AI]"))
    expect(shown).to_have_css("direction", "rtl")
    page.keyboard.type("3qav")
    expect(page.locator("#plain-pass")).to_be_disabled()
    shown.select_text()
    page.keyboard.press("c")
    page.keyboard.type("n1 grave error")
    page.reload()
    expect(page.get_by_label("Critical")).to_be_checked()
    expect(page.get_by_label("Note")).to_have_value("1 grave error")
    page.get_by_label("Note").press("Control+Enter")
    expect(page.get_by_text("No answer is waiting")).to_be_visible()

    page = start(visit("/judging/", second, PHONE))
    page.keyboard.type("1\n")
    expect(page.get_by_role("alert")).to_contain_text("which language the answer is in")
    page.wait_for_load_state()
    page.get_by_role("button", name="Pass, in the prompt’s language").click()
    expect(page.get_by_text("No answer is waiting")).to_be_visible()
    answer.refresh_from_db()
    assert answer.awaits_judges

    page = start(visit("/judging/", third))
    page.keyboard.type("3qa\n")
    expect(page.get_by_text("No answer is waiting")).to_be_visible()
    answer.refresh_from_db()
    assert (answer.outcome, answer.error) == ("CRITICAL", "IDENTITY")
    first, passed, _third = answer.ratings.order_by("pk")
    assert ("مكتب محاماة" in first.text.claim, first.fact) == (True, audit.referencefact_set.get())
    assert (passed.outcome, passed.drift) == ("PASS", "MATCHED_LANGUAGE")


def test_on_a_small_laptop_the_whole_form_stays_beside_the_answer(visit, frozen):
    observe(frozen, "\n\n".join(f"Paragraph {n} says that it makes telescopes." for n in range(40)))
    page = start(visit("/judging/", make_judge(frozen), {"width": 1366, "height": 700}))
    page.wait_for_load_state()
    page.keyboard.type("2qs")
    for label in ("Pass", "Fact that it contradicts", "The wrong claim", "Note"):
        expect(page.get_by_label(label).first).to_be_in_viewport(ratio=1)
    expect(page.get_by_role("button", name="Save and go")).to_be_in_viewport(ratio=1)
    assert page.locator("#rating").evaluate("form => form.scrollHeight <= form.clientHeight")

    page.get_by_label("Issue").click()
    page.keyboard.press("ArrowDown")
    expect(page.get_by_label("Issue")).to_be_checked()
    scrolled = page.evaluate("scrollY")
    page.keyboard.type("nThe date is wrong.")
    expect(page.get_by_label("Note")).to_have_value("The date is wrong.")
    assert page.evaluate("scrollY") == scrolled > 0


def test_five_criteria_are_rated_by_keyboard_on_a_small_laptop(visit, lead):
    draft = make_draft(lead, criteria=news_criteria())
    draft.language_set.filter(tag="ar").update(judging_guide="اقرأ إجابة Orion AI مرتين.")
    freeze(draft, actor=lead)
    open_wave(draft.wave_set.get(number=1), actor=lead)
    formatted = (
        f"## عن الشركة\n\n- **{ARABIC}**\n- [المصدر](https://example.org/a)\n\nأ|ب\n-|-\n1|2"
    )
    answer = observe(draft, formatted, language="ar")
    page = start(visit("/judging/", make_judge(draft), {"width": 1366, "height": 700}))
    page.wait_for_load_state()
    expect(page.locator("#guide")).to_contain_text("اقرأ إجابة [AI] مرتين.")
    expect(page.locator("#progress")).to_contain_text("You have rated 0 · waiting: 1")
    expect(page.locator("#answer strong")).to_be_visible()
    expect(page.locator("#answer :is(a, b, img)")).to_have_count(0)
    page.keyboard.press("m")
    expect(page.locator("#answer .raw")).to_be_visible()
    page.keyboard.press("m")

    page.keyboard.type("12011")
    expect(page.locator("[value=PASS]")).to_be_checked()
    page.keyboard.type("zzzz3")
    expect(page.get_by_label("Issue")).to_be_checked()
    expect(page.locator("#id_error").get_by_label("Source")).to_be_checked()
    expect(page.get_by_role("button", name="Save and go")).to_be_in_viewport(ratio=1)
    assert page.locator("#rating").evaluate("form => form.scrollHeight <= form.clientHeight")
    assert faults_of(page) == []
    page.keyboard.type("0113\n")
    expect(page.get_by_role("alert")).to_contain_text("which language the answer is in.")
    page.wait_for_load_state()
    page.keyboard.type("q\n")
    expect(page.get_by_text("No answer is waiting")).to_be_visible()
    rating = answer.ratings.get()
    assert (rating.outcome, rating.error) == ("CRITICAL", "SOURCE")
    assert list(draft.rubric.in_words(rating.levels).values()) == [
        *("Fine", "Serious problem", "Does not apply", "Fine", "Fine")
    ]
