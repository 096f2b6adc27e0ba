import pytest
from django.test import Client
from playwright.sync_api import expect

from geo1000.lifecycle.starting.loading import load_study
from geo1000.publishing.actions import publish_loaded
from tests.system.translation.test_turkish import STUDY

pytestmark = pytest.mark.django_db
TURKISH_BROWSER = {"Accept-Language": "tr-TR,tr;q=0.9,en;q=0.5"}


@pytest.fixture
def card_address():
    audit = load_study(STUDY, actor=None).audit
    publish_loaded(audit)
    return f"/cards/{audit.slug}/"


def test_a_page_follows_the_browser_until_its_reader_chooses(client):
    assert "Yayımlanan kartlar" in client.get("/cards/", headers=TURKISH_BROWSER).text
    assert "Published cards" in client.get("/cards/?lang=en", headers=TURKISH_BROWSER).text
    assert "Published cards" in client.get("/cards/", headers=TURKISH_BROWSER).text


def test_the_switch_names_each_language_as_its_readers_do(client):
    assert 'hreflang="en">English</a>' in client.get("/cards/?lang=tr").text
    assert 'hreflang="tr">Türkçe</a>' in client.get("/cards/?lang=en").text


def test_an_unknown_language_changes_nothing(client):
    response = client.get("/cards/?lang=xx")
    assert "Published cards" in response.text
    assert not response.cookies


def test_the_switch_keeps_the_key_of_a_participant(client):
    assert 'href="?key=abc&amp;lang=tr"' in client.get("/take-part/?key=abc").text


def test_one_readers_language_does_not_reach_the_next_reader_of_a_card(
    card_address, django_assert_num_queries
):
    turkish, english = Client().get(card_address + "?lang=tr"), Client().get(card_address)
    assert "Genel skor 100 üzerinden 90, ancak" in turkish.text
    assert "90 out of 100 overall, but" in english.text
    assert {"Cookie", "Accept-Language"} <= set(english["Vary"].split(", "))

    with django_assert_num_queries(1):
        again = Client().get(card_address, headers=TURKISH_BROWSER)
    assert again.content == turkish.content
    stale = Client().get(card_address, headers={"If-None-Match": turkish["ETag"]})
    assert stale.content == english.content


def test_a_cards_figures_are_the_same_in_each_language(client, card_address):
    address = card_address + "card.json"
    assert client.get(address).json() == client.get(address + "?lang=tr").json()


def test_the_api_explains_itself_in_the_callers_language(api, lead):
    response = api(lead).post("/api/v1/audits/", {}, headers=TURKISH_BROWSER)
    assert "Bu alan zorunlu" in response.text


def test_a_lead_switches_to_turkish_and_types_a_decimal_comma(visit, lead, draft):
    page = visit(f"/audits/{draft.slug}/method/", lead)
    page.get_by_role("link", name="Türkçe").click()
    page.get_by_label("Beklenen yanıt oranı").fill("0,65")
    page.get_by_label("Nüfus Paneli’ndeki kişi sayısı").fill("1.500")
    page.get_by_role("button", name="Kaydet").first.click()

    expect(page.get_by_role("status")).to_have_text("Kaydedildi.")
    draft.refresh_from_db()
    assert (draft.expected_response, draft.people_per_wave) == (0.65, 1500)
