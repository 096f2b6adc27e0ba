"""Follows the demo's links in each role, and checks one page of every kind that it meets."""

import re
from collections import deque
from urllib.parse import urlsplit

import pytest
from django.urls import resolve

from geo1000.demo.script import SMALL
from geo1000.demo.serving import offer_demo
from tests.browser.accessibility.checks import Inspection, faults_of


def crawl(page):
    """Shows each kind of page that links lead to, once for each audit, and yields its route."""
    site = urlsplit(page.url).netloc
    waiting, seen = deque([page.url]), set()
    while waiting:
        address = urlsplit(waiting.popleft())
        if address.netloc != site:
            continue
        match = resolve(address.path)
        kind = (match.route, match.kwargs.get("slug"))
        if kind in seen:
            continue
        seen.add(kind)
        response = page.request.get(address.geturl())
        assert response.ok, f"A link leads to {address.path}, which answers {response.status}"
        if "text/html" in response.headers["content-type"]:
            page.goto(address.geturl())
            waiting += page.evaluate("[...document.links].map(link => link.href)")
            yield match.route


@pytest.mark.parametrize(
    ("html", "fault"),
    [
        ('<p style="color: #ccc">Faint</p>', "color-contrast in"),
        ("<style>@media (prefers-color-scheme:dark){p{color:#ccc}}</style><p>Faint", "in dark"),
        (
            "<style>p{transition:color 999s}"
            "@media (prefers-color-scheme:dark){p{color:#ccc}}</style><p>Fades",
            "in dark",
        ),
        ("<input>", "label in"),
        ('<p style="width: 500px">Wide</p>', "320 px: scrolls sideways"),
        ('<a href="#x">X</a>', "nothing is at #x"),
        ('<button style="outline: none">X</button>', "focus is hidden"),
        ('<button>X</button><p style="position: fixed; inset: -1em">Y</p>', "focus is hidden"),
    ],
)
def test_the_checks_notice_each_kind_of_fault(browser, html, fault):
    with browser.new_page() as page:
        page.set_content(html)
        assert fault in "\n".join(faults_of(page))


def test_every_page_meets_wcag_and_fits_a_phone_in_every_role(visit, capsys):
    offer_demo(SMALL)
    links = dict(re.findall(r"^  (\w[\w ]*?) +(http\S+)$", capsys.readouterr().out, re.MULTILINE))
    inspection = Inspection()

    participant = visit(links.pop("Participant"))
    inspection.check(participant, "consent")
    participant.get_by_role("button", name="I agree").click()
    participant.get_by_role("button", name="Send").wait_for()
    inspection.check(participant, "question")

    for link in [*links.values(), None]:
        page = visit(link or "/cards/")
        if link:
            inspection.check(page, "sign-in link")
            with page.expect_navigation():
                page.get_by_role("main").get_by_role("button").click()
        for route in crawl(page):
            inspection.check(page, route)

    inspection.assert_clean(least_routes=80)
