"""Nothing here opens a connection or looks a name up."""

from functools import partial
from ipaddress import ip_address

import pytest
from django.core.exceptions import ValidationError

from geo1000.webhooks import targets
from panels.core import addresses

PUBLIC = ["1.2.3.4", "2a00::1"]
NOT_PUBLIC = [
    *("0.0.0.0", "127.0.0.2", "10.0.0.1", "172.16.0.1", "192.168.0.1", "169.254.0.1"),
    *("100.64.0.1", "192.0.0.100", "224.0.0.1", "255.255.255.255"),
    *("::", "::1", "fe80::1", "fe80::1%1", "fec0::1", "fc00::1", "ff0e::1"),
    *("::ffff:10.0.0.1", "::10.0.0.1", "64:ff9b::a00:1", "2002:a00:1::", "2001::1"),
]


@pytest.fixture(autouse=True)
def names(monkeypatch):
    known = {}
    monkeypatch.setattr(addresses, "look_up", known.__getitem__)
    return known


@pytest.mark.parametrize("address", PUBLIC + NOT_PUBLIC)
def test_by_default_only_public_addresses_are_allowed_and_only_with_tls(address, settings):
    allowed = partial(addresses.is_allowed, ip_address(address), settings.WEBHOOK_TARGETS)

    assert allowed(secure=True) == (address in PUBLIC)
    assert not allowed(secure=False)


def test_the_operator_can_allow_a_network():
    allowed = [
        addresses.is_allowed(ip_address(address), ["10.1.0.0/16"], secure=False)
        for address in ("10.1.2.3", "10.2.0.1", "::1", *PUBLIC)
    ]

    assert allowed == [True, False, False, False, False]


def test_every_address_of_a_name_must_be_allowed(names):
    names["example.org"] = PUBLIC
    assert targets.target_of("https://example.org?a=1") == addresses.Target(
        True, "example.org", 443, "/?a=1", PUBLIC
    )

    names["example.org"] = [*PUBLIC, "10.0.0.1"]
    with pytest.raises(ValidationError, match="public https"):
        targets.target_of("https://example.org/")


@pytest.mark.parametrize(
    "url",
    [
        *("", "example.org", "ftp://example.org:21/", "https://", "https://[", "https://a..b/"),
        *("https://me:secret@example.org/", "https://example.org:99999/"),
        *("https://example.org/a b", "https://example.org/\r\nHeader:1", "https://ü.example/"),
    ],
)
def test_a_malformed_address_is_refused_before_any_look_up(url):
    with pytest.raises(ValidationError, match="an address like"):
        targets.target_of(url)


def test_with_webhooks_off_no_name_is_looked_up(settings):
    settings.WEBHOOK_TARGETS = []

    with pytest.raises(ValidationError, match="turned webhooks off"):
        targets.target_of("https://example.org/")
