import pytest

from panels.audits.models import Product
from panels.collecting.connections.actions import save_connection
from panels.collecting.models import Connection, ModelChoice
from tests.providers.server import ProviderServer

KEY = "sk-test-Zq81xTelescopeKey77wV3pL"


@pytest.fixture
def provider_server():
    with ProviderServer() as server:
        yield server


def make_connection(audit, product, url, *, provider="compatible", key=KEY, reason="", **fields):
    """As the audit's lead would. Without a product, it is the judge model's."""
    measured = {name: fields.pop(name) for name in {"web_search", "max_tokens"} & fields.keys()}
    choice = ModelChoice(provider=provider, model=fields.pop("model", "orion-1"), **measured)
    connection = Connection(audit=audit, product=product, base_url=url, **fields)
    lead = audit.memberships.filter(role="lead").first().user
    save_connection(connection, choice, actor=lead, key=key, reason=reason)
    return connection


def connect_products(draft, server, *, provider="compatible", **fields):
    """Before the freeze: every product's answers then come from `server`."""
    draft.products.update(arrival=Product.Arrival.CONNECTION)
    url = server.address_for(provider)
    return [
        make_connection(draft, product, url, provider=provider, **fields)
        for product in draft.products.all()
    ]
