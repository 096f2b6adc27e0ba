import pytest

from panels.method.links import address_of, domain_of, owner_of

PRICES = "example.org/tr/fiyatlar ı?a=1&b=2"


@pytest.mark.parametrize(
    "link",
    [
        "https://example.org/tr/fiyatlar%20%C4%B1?a=1&b=2",
        "HTTP://WWW.Example.org:80/tr/fiyatlar ı/?b=2&utm_source=chat&a=1&fbclid=x#:~:text=fee",
        " example.org./tr/fiyatlar%20ı?gclid=1&a=1&b=2&srsltid=2 ",
        "https://www.google.com.tr/url?q=https://example.org/tr/fiyatlar+%C4%B1%3Fa%3D1%26b%3D2",
    ],
)
def test_the_spellings_of_a_page_meet(link):
    assert address_of(link)[:2] == ("example.org", PRICES)


def test_a_link_loses_its_tracking_and_its_password_and_nothing_else():
    cited = "https://me:secret@www.example.org/Fees/?id=7&utm_medium=x#/cards"
    assert address_of(cited).link == "https://www.example.org/Fees/?id=7#/cards"


@pytest.mark.parametrize(
    "text",
    ["Annual report 2026", "ftp://example.org/a", "mailto:a@example.org", "http://[x", "a:b"],
)
def test_what_is_no_web_address_gets_no_link(text):
    assert address_of(text) == ("", text, "")


def test_a_redirect_that_hides_its_end_is_no_page():
    root = "https://vertexaisearch.cloud.google.com/grounding-api-redirect/"
    assert address_of(f"{root}AbC") == address_of(f"{root}XyZ")
    assert address_of(root).is_hidden


@pytest.mark.parametrize(
    ("link", "owner"),
    [
        ("https://help.example.org/", "client"),
        ("https://shop.example.org/a", "rival"),
        ("https://BÜCHER.example/", "rival"),
        ("https://notexample.org/", None),
        ("https://example.org.other.example/", None),
        ("https://example.org@other.example/", None),
        ("https://other.example\\@example.org/", None),
        ("https://ex\u0430mple.org/", None),
    ],
)
def test_a_domain_owns_its_subdomains_and_no_look_alike(link, owner):
    owners = {"example.org": "client", "shop.example.org": "rival"}
    owners[domain_of("bücher.example")] = "rival"
    assert owner_of(address_of(link).domain, owners) == owner
