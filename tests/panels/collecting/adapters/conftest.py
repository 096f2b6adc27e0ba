import pytest

from panels.collecting.adapters.client import ask_once
from panels.collecting.adapters.interface import Endpoint, Provider, Request
from panels.core.addresses import resolve
from tests.providers.fixtures import KEY


@pytest.fixture
def ask(provider_server):
    """`ask(provider)` puts one request to the loopback server."""

    def ask(provider, request=None, **fields):
        target = resolve(provider_server.address_for(provider), ["127.0.0.1"])
        fields = {"model": "orion-1", "target": target, "key": KEY} | fields
        return ask_once(Endpoint(Provider(provider), **fields), request or Request("Who?"))

    return ask
