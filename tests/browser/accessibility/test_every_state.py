"""What no link of the demo leads to, in Turkish, whose longer words also try the layout.

Each page is fetched and undone by the test client, then handed to the browser.
"""

from urllib.parse import urlsplit

import pytest
from django.contrib.staticfiles import finders
from django.core.files.uploadedfile import SimpleUploadedFile
from django.template.loader import render_to_string
from django.test import Client
from django.urls import resolve
from django.utils import translation

from geo1000.lifecycle.starting.actions import start_audit
from panels.audits.models import Audit, Role
from tests.browser.accessibility.checks import Inspection
from tests.panels.fieldwork.helpers import consenting, frozen_with_two_prompts, invited, open_slot
from tests.system.access.table import ROWS
from tests.system.access.visitor import Visitor
from tests.system.access.world import World

pytestmark = pytest.mark.django_db

SITE = "http://localhost"
PAGES = [row for row in ROWS if not row.address.startswith("/api/")]
# Each page is seen by the first of these who may call it.
CALLERS = ["anonymous", "lead", "reviewer", "auditor", "judge", "administrator"]


class Screen(Inspection):
    def __init__(self, page):
        super().__init__()
        self.page, self.html = page, ""
        page.route("**/*", self._serve)

    def show(self, address, html, group=None):
        """Of the pages of one group, by default one route, those that look alike count as one."""
        if html.lstrip().lower().startswith("<!doctype"):
            self.html = html
            self.page.goto(SITE + address)
            self.check(self.page, group or resolve(urlsplit(address).path).route)

    def _serve(self, route):
        path = urlsplit(route.request.url).path
        if route.request.is_navigation_request():
            route.fulfill(body=self.html, content_type="text/html; charset=utf-8")
        elif path.startswith("/static/"):
            route.fulfill(path=finders.find(path.removeprefix("/static/")))
        else:
            route.abort()


@pytest.fixture
def screen(browser, settings):
    settings.LANGUAGE_CODE = "tr"
    with browser.new_page() as page:
        yield Screen(page)


def test_every_page_full_and_empty_and_every_form_sent_blank(screen, lead, frozen):
    world = World()
    for row in PAGES:
        address, *_others = world.addresses(row)
        for method, allowed in row.allowed.items():
            caller = next((name for name in CALLERS if name in allowed), "viewer")
            html = world.callers[caller].send(method, address).text
            screen.show(address, html, "a form's faults" if method == "POST" else None)

    new = start_audit(Audit(name="New", entity="Example", product="Example AI"), actor=lead)
    visitor = Visitor(lead)
    for audit in (new, frozen):
        audit.memberships.create(user=lead, role=Role.REVIEWER)
        for row in PAGES:
            if "GET" in row.allowed and row.names in ({"audit"}, {"draft"}):
                address = row.address.format(audit=audit.slug, draft=audit.slug)
                screen.show(address, visitor.send("GET", address).text, "an empty audit")
    screen.assert_clean(least_routes=120)


def test_an_imports_faults_mapping_and_preview(screen, client, lead, draft):
    client.force_login(lead)
    tables = {
        "Şu ülke,status\nTürkiye,CE-4\n": "error-summary",
        "country,status\n" + "".join(f"Atlantis {n},belki\n" for n in range(8)): "error-summary",
        "country,status,population\nTürkiye,CE-4,85000000\n": 'name="import"',
    }
    for table, expected in tables.items():
        file = SimpleUploadedFile("ülkeler.csv", table.encode("cp1254"))
        address = client.post(f"/audits/{draft.slug}/countries/import/", {"file": file}).url
        html = client.get(address).text
        assert expected in html
        screen.show(address, html)
    screen.assert_clean(least_routes=1)


def test_a_right_to_left_participants_pages(screen, client, lead):
    audit = frozen_with_two_prompts(lead)
    slot = open_slot(audit, language="ar")
    address = f"/take-part/?key={invited(audit, slot)}"
    screen.show(address, client.get(address).text)
    screen.show(address, client.post(address).text)
    consenting(audit, slot)
    screen.show(address, client.get(address).text)
    screen.show(address, client.post(address).text)
    assert len(screen.looks) == 4
    screen.assert_clean(least_routes=1)


def test_the_error_pages(screen, client):
    replies = [
        client.get("/cards/missing/"),
        client.get("/take-part/?key=wrong"),
        client.get("/account/link/wrong/"),
        Client(enforce_csrf_checks=True).post("/account/login/"),
    ]
    assert [reply.status_code for reply in replies] == [404, 410, 404, 403]
    with translation.override("tr"):
        pages = [*(reply.text for reply in replies), render_to_string("500.html")]
    for number, html in enumerate(pages, 1):
        screen.show("/", html, number)
    screen.assert_clean(least_routes=5)
