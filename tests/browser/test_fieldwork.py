from datetime import UTC, timedelta

import pytest
from django.utils import timezone
from playwright.sync_api import expect

from panels.core import disk
from panels.fieldwork.models import Observation
from tests.chromium import PHONE
from tests.panels.fieldwork.helpers import (
    auditor_of,
    frozen_with_two_prompts,
    invited,
    open_slot,
    picture,
)

ARABIC = "تصنع شركة Example Instruments التلسكوبات.\nلا تقدم خدمات قانونية. "
COPY_RICH_TEXT = """navigator.clipboard.write([new ClipboardItem({
  "text/plain": new Blob(["See this."], {type: "text/plain"}),
  "text/html": new Blob(['<a href="https://example.org/?a=1&amp;b=2">it</a>'], {type: "text/html"}),
})])"""


def start(visit, audit, **cell):
    page = visit(f"/take-part/?key={invited(audit, open_slot(audit, **cell))}", viewport=PHONE)
    page.get_by_role("button", name="I agree").click()
    expect(page.get_by_role("button", name="Copy the question")).to_be_visible()
    return page


def attach(page, name, content):
    page.get_by_label("Screenshots").set_input_files(
        {"name": name, "mimeType": "image/png", "buffer": content}
    )
    expect(page.get_by_role("button", name=f"Remove: {name}")).to_be_visible()


def send(page):
    page.get_by_role("button", name="Send the answer").click()


def lose_reply(route):
    route.fetch()
    route.abort()


def test_an_answer_survives_a_reload_a_bad_file_and_a_dropped_connection(visit, frozen):
    page = start(visit, frozen, language="en")
    answer = page.get_by_label("The first answer")
    answer.fill("It makes\n")
    attach(page, "screen.png", picture())
    attach(page, "notes.png", b"Not a picture")
    page.reload()
    expect(answer).to_have_value("It makes\n")
    send(page)
    expect(page.get_by_role("alert")).to_contain_text("“notes.png” is not a whole PNG")
    page.get_by_role("button", name="Remove: notes.png").click()

    page.context.set_offline(True)
    answer.fill("It makes\ntelescopes.")
    send(page)
    expect(page.get_by_text("Not sent yet")).to_be_visible()
    assert not Observation.objects.exists()
    # The next try is stored, but its reply is lost. The one after it makes no duplicate.
    page.route("**/take-part/*", lose_reply, times=1)
    page.context.set_offline(False)

    expect(page.get_by_role("heading", name="Thank you")).to_be_visible()
    seen = Observation.objects.get()
    assert (seen.text.answer, seen.evidence.get().size) == ("It makes\ntelescopes.", len(picture()))
    assert page.evaluate("localStorage.length") == 0


def test_a_full_disk_is_named_and_the_answer_goes_once_there_is_room(visit, frozen, monkeypatch):
    page = start(visit, frozen, language="en")
    page.get_by_label("The first answer").fill("It makes telescopes.")
    with monkeypatch.context() as full:
        full.setattr(disk, "RESERVE", 2**70)
        send(page)
        expect(page.get_by_text("Not sent yet: the site’s disk is full")).to_be_visible()
    expect(page.get_by_role("heading", name="Thank you")).to_be_visible()


def emulate(page, command, **settings):
    page.context.new_cdp_session(page).send(f"Emulation.{command}", settings)


@pytest.mark.parametrize("reloaded", [False, True])
def test_an_answer_that_is_edited_after_an_offline_send_still_goes(visit, frozen, reloaded):
    page = start(visit, frozen, language="en")
    page.get_by_label("The first answer").fill("It makes telescopes.")
    page.context.set_offline(True)
    send(page)
    expect(page.get_by_text("Not sent yet")).to_be_visible()
    page.get_by_label("Model name").fill("Orion 2")
    attach(page, "screen.png", picture())
    expect(page.get_by_text("Not sent yet")).to_be_visible()
    if reloaded:
        address = page.url
        page.goto("about:blank")
    page.context.set_offline(False)
    if reloaded:
        page.goto(address)
    expect(page.get_by_role("heading", name="Thank you")).to_be_visible()
    seen = Observation.objects.get()
    assert (seen.model_label, seen.evidence.count()) == ("Orion 2", 1)


def test_pasting_the_answer_replaces_what_was_there(visit, frozen):
    page = start(visit, frozen, language="en")
    emulate(page, "setTouchEmulationEnabled", enabled=True)
    page.reload()
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    for text in ("A shopping list", "It makes telescopes.", "It makes"):
        page.evaluate("text => navigator.clipboard.writeText(text)", text)
        page.get_by_role("button", name="Paste the answer").click()
        expect(page.get_by_label("The first answer")).to_have_value(text)


def test_a_phone_whose_clock_is_ahead_goes_by_the_sites(visit, frozen):
    page = start(visit, frozen, language="en")
    before = timezone.now()
    page.clock.set_system_time(before + timedelta(hours=1))
    page.get_by_label("The first answer").fill("It makes telescopes.")
    send(page)
    expect(page.get_by_role("heading", name="Thank you")).to_be_visible()
    assert before <= Observation.objects.get().observed_at <= timezone.now()


def test_a_time_that_was_set_needs_no_zone_that_the_site_knows(visit, frozen):
    page = start(visit, frozen, language="en")
    emulate(page, "setTimezoneOverride", timezoneId="Asia/Calcutta")
    page.add_init_script(
        "Intl.DateTimeFormat.prototype.resolvedOptions = () => ({timeZone: 'X/Y'})"
    )
    page.reload()
    asked = timezone.now().astimezone(UTC).replace(second=0, microsecond=0)
    page.get_by_label("The first answer").fill("It makes telescopes.")
    page.get_by_text("I asked it earlier").click()
    page.get_by_label("When you asked").fill(f"{asked + timedelta(hours=5.5):%Y-%m-%dT%H:%M}")
    send(page)
    expect(page.get_by_role("heading", name="Thank you")).to_be_visible()
    assert Observation.objects.get().observed_at == asked


def test_a_right_to_left_participant_copies_and_answers_each_prompt(visit, lead):
    page = start(visit, frozen_with_two_prompts(lead), language="ar")
    instructions = page.get_by_text("افتح محادثة جديدة")
    expect(instructions).to_have_css("direction", "rtl")
    expect(instructions).to_have_css("unicode-bidi", "isolate")  # whichever letter comes first
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.get_by_role("button", name="Copy the question").click()
    expect(page.get_by_role("button", name="Copied")).to_be_visible()
    assert page.evaluate("navigator.clipboard.readText()") == "ماذا تفعل شركة Example Instruments؟"
    answer = page.get_by_label("The first answer")
    answer.fill(ARABIC)
    expect(answer).to_have_css("direction", "rtl")
    page.get_by_label("Model name").fill("Orion 2")
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
    send(page)

    expect(page.get_by_role("heading", name="Question 2 of 2")).to_be_visible()
    expect(answer).to_be_empty()
    page.get_by_label("I could not reach").check()
    send(page)
    expect(page.get_by_role("heading", name="Thank you")).to_be_visible()
    assert list(
        Observation.objects.order_by("pk").values_list("text__answer", "model_label", "outcome")
    ) == [
        (ARABIC, "Orion 2", ""),
        ("", "Orion 2", "ACCESS_FAILURE"),
    ]


def test_an_auditors_draft_outlasts_their_sign_in_and_enter_takes_the_next_slot(visit, frozen):
    page = visit(frozen.get_absolute_url(), auditor_of(frozen))
    page.get_by_role("navigation").get_by_role("link", name="Record answers").click()
    page.get_by_label("Country").select_option("TR")
    page.get_by_role("button", name="Take the next slot").click()
    expect(page.get_by_role("button", name="Copy the question")).to_be_visible()
    first = open_slot(frozen, country="TR").number
    page.get_by_label("The first answer").fill("Teleskop üretir.")
    send(page)
    expect(page.get_by_role("link", name="Say whose answer it is.")).to_be_visible()
    page.get_by_label("My own").check()

    cookies = page.context.cookies()
    page.context.clear_cookies(name="sessionid")
    send(page)
    expect(page.get_by_role("alert")).to_contain_text("your sign-in has ended")
    page.context.add_cookies(cookies)
    page.reload()
    expect(page.get_by_label("The first answer")).to_have_value("Teleskop üretir.")
    send(page)

    expect(page.get_by_role("button", name="Take the next slot")).to_be_focused()
    assert not frozen.slots.filter(state="open", held_until__isnull=False).exists()
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", name=f"Slot {first + 1}:")).to_be_visible()
    expect(page.get_by_label("The first answer")).to_be_empty()
    expect(page.get_by_label("My own")).to_be_checked()
    seen = Observation.objects.get()
    assert (seen.slot.number, seen.origin, seen.text.answer) == (
        first,
        "auditor",
        "Teleskop üretir.",
    )

    # With the keyboard alone: Enter copies the question, and the answer brings its links along.
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    expect(page.get_by_role("button", name="Copy the question")).to_be_focused()
    page.keyboard.press("Enter")
    expect(page.get_by_role("button", name="Copied")).to_be_visible()
    page.evaluate(COPY_RICH_TEXT)
    page.get_by_role("heading", level=1).click()
    page.keyboard.press("Control+V")
    page.keyboard.press("Control+Enter")
    expect(page.get_by_text(f"The answer for slot {first + 1} is stored.")).to_be_visible()
    text = Observation.objects.latest("pk").text
    assert (text.answer, text.links) == ("See this.", ["https://example.org/?a=1&b=2"])
