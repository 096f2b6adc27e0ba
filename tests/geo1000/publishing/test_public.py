import csv
import gzip
from hashlib import sha256

import pytest
from playwright.sync_api import expect

from geo1000.lifecycle.starting.loading import load_study
from geo1000.publishing.actions import publish_loaded
from geo1000.publishing.versions import withdraw
from panels.audits.design.registration import show_registration
from tests.geo1000.publishing.helpers import corrected, publish
from tests.paths import STUDIES

STUDY = STUDIES / "awkward-cases"


@pytest.fixture
def address(published):
    return f"/cards/{published.audit.slug}/"


def test_anyone_reads_a_published_card_and_its_figures(client, published, address):
    page = client.get(address).text
    assert published.fingerprint in page
    assert f"http://127.0.0.1:8000{address}v1/" in page
    figures = client.get(f"{address}card.json")
    assert figures.json() == published.card
    assert sha256(figures.content).hexdigest() == published.seal["card"]


@pytest.mark.parametrize("rest", ["", "card.json", "v1/", "v1/card.json"])
def test_an_unpublished_audit_does_not_exist_even_for_its_lead(client, lead, draft, rest):
    client.force_login(lead)
    assert client.get(f"/cards/{draft.slug}/{rest}").status_code == 404
    assert draft.name not in client.get("/cards/").text


@pytest.mark.parametrize("version", [0, 2, 10**30])
def test_a_version_that_was_never_published_is_not_found(client, address, version):
    assert client.get(f"{address}v{version}/").status_code == 404


def test_a_correction_takes_the_address_and_the_old_version_stays(client, published, address):
    before = client.get(f"{address}v1/")
    correction = corrected(published.audit)
    old = client.get(f"{address}v1/", headers={"If-None-Match": before["ETag"]}).text
    assert published.fingerprint in old
    assert "superseded" in old
    assert "superseded" not in before.text + client.get(address).text
    assert correction.fingerprint in client.get(address).text
    assert client.get(f"{address}v1/card.json").json() == published.card
    listed = client.get("/cards/").text
    assert "version 2" in listed
    assert "version 1" not in listed


def test_a_card_once_rendered_costs_one_query(client, address, django_assert_num_queries):
    first = client.get(address)
    with django_assert_num_queries(1):
        packed = client.get(address, headers={"Accept-Encoding": "gzip"})
    assert gzip.decompress(packed.content) == first.content
    assert client.get(address, headers={"If-None-Match": first["ETag"]}).status_code == 304


def test_the_shared_rendering_holds_nothing_of_a_visitor(client, lead, address):
    client.force_login(lead)
    response = client.get(address)
    assert "Sign out" not in response.text
    assert not response.cookies


def test_a_reader_on_a_phone_finds_the_card_and_never_scrolls_sideways(visit):
    publish_loaded(load_study(STUDY, actor=None).audit)
    page = visit("/cards/", viewport={"width": 320, "height": 640})
    page.get_by_role("link", name="Awkward cases").click()
    expect(page.get_by_role("heading", level=1)).to_contain_text("but 70 in Serbian (Latin)")
    expect(page.locator(".world-map .cs-5")).to_have_css("fill", "rgb(7, 44, 68)")
    assert page.evaluate("document.documentElement.scrollWidth") == 320
    page.get_by_role("link", name="See the country tables.").click()
    expect(page.get_by_role("row", name="Côte d’Ivoire")).to_be_in_viewport()


def test_a_superseded_version_says_so_wherever_it_is_named(client, published, judged, lead):
    second = corrected(judged)
    page = client.get(published.get_absolute_url()).text
    assert "<title>Superseded." in page
    assert 'og:title" content="Superseded.' in page
    assert "Superseded." in page.partition('class="citation"')[2].partition("</p>")[0]
    assert "Read the newest version" in page
    withdraw(second, "A mistake", actor=lead)
    page = client.get(published.get_absolute_url()).text
    assert "Read the newest version" not in page
    assert "no version is current" in page


def test_the_card_links_to_its_registration_while_that_is_public(client, published, judged, lead):
    for public in (True, False):
        show_registration(judged, public=public, actor=lead)
        page = client.get(published.get_absolute_url()).text
        assert (f'href="/registrations/{judged.slug}/"' in page) == public


def test_the_scores_download_as_a_table_with_their_cautions(client, lead):
    audit = load_study(STUDIES / "awkward-cases", actor=lead).audit
    card = publish(audit).card
    response = client.get(f"/cards/{audit.slug}/v1/card.csv")
    rows = list(csv.DictReader(response.content.decode("utf-8-sig").splitlines()))
    assert float(rows[0]["value"]) == card["population_score"]["value"]
    assert {row["card_status"] for row in rows} == {response["Card-Status"]} == {"current"}
    for part, figure in (("languages", "language"), ("countries", "country")):
        listed = {row["code"]: row for row in rows if row["figure"] == figure}
        assert listed.keys() == card[part]["rows"].keys()
        for code, one in card[part]["rows"].items():
            assert listed[code]["low"] == (str(one["score"]["low"]) if one["score"] else "")
            assert one["score"] or listed[code]["cautions"]
