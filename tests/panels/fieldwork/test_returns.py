"""Handing people back to their vendor."""

import re
from html import unescape
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from urllib.parse import parse_qsl, urlsplit

import pytest
from django.urls import reverse
from playwright.sync_api import expect
from rest_framework.test import APIClient

from panels.fieldwork import keys
from tests.pages import hidden_fields
from tests.panels.fieldwork.arriving import CELL, Arrival, counts, entry_link
from tests.panels.fieldwork.helpers import ANSWER, close_first_wave
from tests.panels.observations.helpers import address

RETURNS = {
    "complete_url": "https://vendor.example/end?status=10&rid={id}",
    "full_url": "https://vendor.example/end?status=40&rid={id}",
    "repeat_url": "https://vendor.example/end?status=30&rid={id}",
    "fixed_code": "C1ABCDEF",
}


def returned_to(page):
    found = re.search(r'http-equiv="refresh" content="0; url=([^"]+)"', page.text)
    return found and unescape(found[1]).removeprefix("https://vendor.example/end?")


def test_finishers_repeats_and_those_too_many_each_go_to_their_address(frozen):
    entry = entry_link(frozen, **RETURNS)
    first = Arrival(entry, "a@b")
    assert not any(secret in first.page.text for secret in ("status=10", "C1ABCDEF"))
    done = first.answer()
    assert (returned_to(done), "C1ABCDEF" in done.text) == ("status=10&rid=a%40b", True)
    assert counts(frozen)["a@b"]["completion_code"] == "C1ABCDEF"
    assert returned_to(Arrival(entry, "A@B").come_back()) == "status=30&rid=A%40B"
    *_, last = (Arrival(entry, f"V{n}") for n in range(3))
    assert returned_to(last.come_back()) == "status=40&rid=V2"


@pytest.mark.parametrize("end", ["closed", "revoked"])
def test_an_entry_link_that_has_ended_returns_people_as_too_many(frozen, lead, api, end):
    entry = entry_link(frozen, **RETURNS)
    if end == "closed":
        close_first_wave(frozen)
    else:
        api(lead).delete(address(frozen, f"entry-links/{entry.pk}/"))
    assert returned_to(Arrival(entry, "V1").page) == "status=40&rid=V1"


def test_an_app_is_told_where_to_return_people(frozen, lead, api):
    entry = entry_link(frozen)
    link = address(frozen, f"entry-links/{entry.pk}/")
    for change in (RETURNS, {"fixed_code": "OTHER"}, {"fixed_code": "OTHER"}, {}):
        changed = api(lead).patch(link, change).data
    assert changed.items() >= (RETURNS | {"fixed_code": "OTHER"}).items()
    assert frozen.ledger.entries.filter(kind="entry_link.changed").count() == 2

    door = APIClient(headers={"Link-Key": keys.entry_key(entry)})
    key = door.post("/api/v1/arrivals/", {"vendor_id": "V1", "device": "d" * 16}).data["key"]
    repeat = door.post("/api/v1/arrivals/", {"vendor_id": "V1", "device": "e" * 16})
    assert (repeat.status_code, repeat.data["return_url"][-16:]) == (409, "status=30&rid=V1")
    app = APIClient(headers={"Link-Key": key})
    assert app.get("/api/v1/participation/").data["return_url"] == ""
    app.post("/api/v1/participation/answers/", {"answer": ANSWER})
    done = app.get("/api/v1/participation/").data
    assert (done["completion_code"], done["return_url"][-16:]) == ("OTHER", "status=10&rid=V1")


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ("javascript:alert(1)", "starts with https"),
        ("vendor.example/end", "starts with https"),
        ("https://vendor.example/?rid=[%RID%]", "no other placeholder"),
        ("https://vendor.example/?rid={{id}}", "no other placeholder"),
        ("https://vendor.example/?rid={ID}", "no other placeholder"),
    ],
)
def test_an_address_that_would_return_nobody_is_refused(frozen, lead, api, client, given, message):
    client.force_login(lead)
    sent = CELL | {"full_url": given}
    assert message in client.post(reverse("fieldwork:entry-links", args=[frozen.slug]), sent).text
    assert message in api(lead).post(address(frozen, "entry-links/"), sent).data["detail"]
    assert not frozen.entry_links.exists()


@pytest.mark.parametrize("cells", [CELL, {"wave": 1}])
def test_addresses_that_a_cells_link_would_not_get_are_refused(frozen, lead, api, client, cells):
    entry_link(frozen)
    client.force_login(lead)
    page = client.post(reverse("fieldwork:entry-links", args=[frozen.slug]), cells | RETURNS)
    endpoint = api(lead).post(address(frozen, "entry-links/"), cells | RETURNS)
    assert endpoint.status_code == 409
    for said in (page.text, endpoint.data["detail"]):
        assert re.search("have a link already.*Türkiye.*“Edit”", said)
    assert 'value="C1ABCDEF"' in page.text
    assert frozen.entry_links.get().fixed_code == ""


def test_links_are_added_beside_one_with_the_same_addresses(frozen, lead, api):
    entry_link(frozen, **RETURNS)
    made = api(lead).post(address(frozen, "entry-links/"), {"wave": 1} | RETURNS).data["count"]
    assert frozen.entry_links.filter(**RETURNS).count() == made + 1 > 1


def test_addresses_for_a_closed_wave_are_refused(frozen, lead, api):
    close_first_wave(frozen)
    refusal = api(lead).post(address(frozen, "entry-links/"), CELL | RETURNS)
    assert "No link was made" in refusal.data["detail"]


def test_an_old_page_does_not_undo_a_colleagues_addresses(frozen, lead, api, client):
    entry = entry_link(frozen)
    page = reverse("fieldwork:entry-link", args=[frozen.slug, entry.pk])
    client.force_login(lead)
    old = hidden_fields(client.get(page))
    api(lead).patch(address(frozen, f"entry-links/{entry.pk}/"), RETURNS)
    assert "changed after you opened" in client.post(page, old | {"fixed_code": "MINE"}).text
    assert frozen.entry_links.values(*RETURNS).get() == RETURNS


class Vendor(BaseHTTPRequestHandler):
    """Sends people to the study, notes how they come back, and passes them on to their panel."""

    def do_GET(self):
        asked = urlsplit(self.path)
        query = dict(parse_qsl(asked.query))
        if asked.path == "/start":
            self.reply(HTTPStatus.FOUND, Location=self.server.study + query["rid"])
        elif asked.path == "/end":
            self.server.returned.append((query["rid"], query["status"]))
            panel = f"http://localhost:{self.server.server_port}/panel"
            self.reply(HTTPStatus.FOUND, Location=panel)
        else:
            self.reply(HTTPStatus.OK, **{"Content-Type": "text/html"})
            self.wfile.write(b"<h1>Your panel</h1>")

    def reply(self, status, **headers):
        self.send_response(status)
        for header in headers.items():
            self.send_header(*header)
        self.end_headers()


@pytest.fixture
def vendor():
    with ThreadingHTTPServer(("127.0.0.1", 0), Vendor) as server:
        server.returned, server.url = [], f"http://127.0.0.1:{server.server_port}"
        Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


def test_a_vendor_sends_people_there_and_gets_them_back(visit, browser, frozen, lead, vendor):
    page = visit(reverse("fieldwork:entry-links", args=[frozen.slug]), lead)
    page.get_by_label("Panel").select_option("POPULATION")
    page.get_by_label("Country").select_option("TR")
    page.get_by_text("Return people to the vendor").click()
    page.get_by_label("after finishing").fill(f"{vendor.url}/end?status=complete&rid={{id}}")
    page.get_by_role("button", name="Make entry links").click()
    page.get_by_role("link", name="Edit").click()
    page.get_by_label("when there is no room").fill(f"{vendor.url}/end?status=full&rid={{id}}")
    page.get_by_label("for an id used before").fill(f"{vendor.url}/end?status=repeat&rid={{id}}")
    page.get_by_role("button", name="Save").click()
    vendor.study = page.locator("td > code").inner_text()

    def take_part(page):
        page.get_by_role("button", name="I agree").click()
        page.get_by_label("The first answer").fill(ANSWER)
        page.get_by_role("button", name="Send the answer").click()
        expect(page.get_by_role("heading", name="Your panel")).to_be_visible()

    take_part(visit(f"{vendor.url}/start?rid=R1"))
    # Without its script the page posts a form, after which a browser follows no redirect away.
    with browser.new_context(java_script_enabled=False) as plain:
        page = plain.new_page()
        page.goto(f"{vendor.url}/start?rid=R2")
        take_part(page)
    Arrival(frozen.entry_links.get(), "R3")
    for turned_away in ("R1", "R4"):
        page = visit(f"{vendor.url}/start?rid={turned_away}")
        expect(page.get_by_role("heading", name="Your panel")).to_be_visible()
    assert vendor.returned == [
        ("R1", "complete"),
        ("R2", "complete"),
        ("R1", "repeat"),
        ("R4", "full"),
    ]
