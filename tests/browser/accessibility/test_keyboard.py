"""The frequent tasks with no mouse. Their pages lie behind buttons, where the crawl never goes."""

import pytest
from playwright.sync_api import expect

from geo1000.demo.story import build_demo
from tests.browser.accessibility.checks import faults_of

MOST_TABS = 80


def tab_to(control):
    control.wait_for()
    for _ in range(MOST_TABS):
        if control.evaluate("element => element === document.activeElement"):
            return
        control.page.keyboard.press("Tab")
    pytest.fail(f"The Tab key does not reach {control}")


def follow(page, role, name):
    tab_to(page.get_by_role("main").get_by_role(role, name=name).first)
    with page.expect_navigation():
        page.keyboard.press("Enter")


def capture(page):
    follow(page, "button", "Take the next slot")
    assert faults_of(page) == []
    tab_to(page.get_by_role("button", name="Copy the question"))
    page.keyboard.press("Enter")
    expect(page.get_by_label("The first answer")).to_be_focused()
    page.keyboard.type("Telescopes.")
    tab_to(page.get_by_role("radio", name="A participant’s"))
    page.keyboard.press("Space")
    page.keyboard.press("Control+Enter")
    expect(page.get_by_role("main")).to_contain_text("is stored")


def rate(page):
    follow(page, "button", "Start rating")
    page.keyboard.press("2")
    with page.expect_navigation():
        page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_be_focused()
    assert faults_of(page) == []
    page.keyboard.type("1q")
    with page.expect_navigation():
        page.keyboard.press("Enter")
    expect(page.get_by_role("radio", name="Pass")).not_to_be_checked()


def escalate(page):
    follow(page, "link", "Escalate")
    expect(page.get_by_role("main")).to_contain_text("What does Example Instruments make?")
    for point in page.get_by_role("checkbox").all():
        tab_to(point)
        page.keyboard.press("Space")
    tab_to(page.get_by_role("textbox"))
    page.keyboard.type("The screenshot shows it.")
    follow(page, "button", "Start the escalation")
    expect(page.get_by_role("heading", name="Validity check Done")).to_be_visible()
    expect(page.get_by_role("main")).to_contain_text("licensed bank")
    assert faults_of(page) == []


def test_capturing_rating_and_escalating_need_no_mouse(visit):
    team, *_ = build_demo()

    capture(visit("/audits/demo/capture/", team.auditor))
    rate(visit("/judging/", team.first_judge))
    escalate(visit("/audits/demo/alarms/", team.reviewer))
