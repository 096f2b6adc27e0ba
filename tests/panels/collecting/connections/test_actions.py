"""What may change when, and where a key may go."""

import pytest
from django.core.exceptions import ValidationError
from django.db import IntegrityError, transaction

from geo1000.lifecycle.freezing.actions import freeze
from panels.audits.design.drafts import delete_record
from panels.audits.design.versions import altered_sections
from panels.audits.waves import open_wave
from panels.collecting.adapters.failures import BadKey, Rejected
from panels.collecting.adapters.interface import Price
from panels.collecting.connections.actions import MEASURED, save_connection
from panels.collecting.connections.endpoints import endpoint_of, price_of
from panels.collecting.models import Connection, ModelChoice, StoredKey
from panels.core import addresses
from panels.core.errors import Conflict, Refused
from tests.providers.fixtures import KEY


@pytest.fixture
def change(connection, lead):
    """Saves these fields, and gives the connection as it then is."""

    def change(**values):
        stored = Connection.objects.get(pk=connection.pk)
        choice = stored.choice_in()
        options = {name: values.pop(name) for name in {"key", "reason", "operator"} & set(values)}
        for name, value in values.items():
            setattr(choice if name in MEASURED else stored, name, value)
        save_connection(stored, choice, actor=lead, **options)
        return Connection.objects.get(pk=connection.pk)

    return change


def test_a_retired_model_is_replaced_from_the_next_wave(connection, change, lead):
    audit = connection.audit
    change(model="orion-2")
    freeze(audit, actor=lead)
    open_wave(audit.wave_set.first(), actor=lead)

    change(concurrency=2, price_input=1, price_output=2)
    with pytest.raises(ValidationError, match="Say why"):
        change(model="orion-3")
    with pytest.raises(Refused, match="another product"):
        change(web_search=True, reason="More")
    change(model="orion-3", reason="Retired")
    change(model="orion-3", reason="Retired")

    assert [connection.choice_in(wave).model for wave in (1, 2)] == ["orion-2", "orion-3"]
    assert (audit.versions.count(), altered_sections(audit)) == (2, [])
    assert audit.versions.last().design["model"][-1]["from_wave"] == 2
    with pytest.raises(IntegrityError, match="frozen"), transaction.atomic():
        ModelChoice.objects.update(model="other")


@pytest.mark.parametrize("edit", [{"base_url": "http://127.0.0.1:1/v1"}, {"provider": "openai"}])
def test_another_address_or_provider_drops_the_key_and_the_variable(change, edit, connection):
    assert endpoint_of(change(concurrency=3)).key == KEY

    assert change(**edit).key_given_at is None
    assert not StoredKey.objects.filter(connection=connection)

    change(base_url=connection.base_url, provider="compatible", key_variable="A", operator=True)
    assert change(**edit).key_variable == ""


def test_a_key_does_not_open_for_an_address_that_was_changed_in_the_database(connection):
    Connection.objects.update(base_url="http://127.0.0.1:1/v1")

    with pytest.raises(BadKey, match="Give the key again"):
        endpoint_of(Connection.objects.get(pk=connection.pk))


def test_a_key_is_not_stored_from_a_page_that_showed_another_address(connection, change, lead):
    change(base_url="http://127.0.0.1:1/v1")

    with pytest.raises(Conflict):
        save_connection(connection, connection.choice_in(), key=KEY, actor=lead)


def test_only_an_administrator_names_a_variable(change, lead, monkeypatch):
    with pytest.raises(ValidationError, match="Only an administrator"):
        change(key_variable="ORION_KEY")

    lead.is_staff = True
    with pytest.raises(ValidationError, match="setting of the site"):
        change(key_variable="GEO1000_SECRET_KEY")
    with pytest.raises(BadKey, match="ORION_KEY"):
        endpoint_of(change(key_variable="ORION_KEY"))

    lead.is_staff = False
    monkeypatch.setenv("ORION_KEY", "from-the-environment\n")
    assert endpoint_of(change(concurrency=1)).key == "from-the-environment"


def test_only_an_administrator_gives_a_private_address(connection, change, settings, monkeypatch):
    settings.CONNECTION_TARGETS = ["public"]
    names = {"127.0.0.1": ["127.0.0.1"], "link.test": ["169.254.0.1"], "a.test": ["1.2.3.4"]}
    monkeypatch.setattr(addresses, "look_up", names.__getitem__)
    with pytest.raises(Rejected, match="public https"):
        endpoint_of(connection)

    change(operator=True)
    assert endpoint_of(change(concurrency=1)).target.addresses == ["127.0.0.1"]
    for refused in (
        {"base_url": "http://127.0.0.1:1"},
        {"base_url": "http://link.test", "operator": True},
    ):
        with pytest.raises(ValidationError, match="public https"):
            change(**refused)

    public = change(base_url="https://a.test/v1", operator=True)
    names["a.test"] = ["127.0.0.1"]
    with pytest.raises(Rejected, match="public https"):
        endpoint_of(public)


def test_a_providers_own_host_is_not_looked_up_unless_the_operator_allows_it(change, monkeypatch):
    monkeypatch.delattr(addresses, "look_up")

    with pytest.raises(Rejected, match="operator"):
        endpoint_of(change(provider="openai", base_url="", key=KEY))


@pytest.mark.parametrize(
    ("values", "field"),
    [
        ({"base_url": ""}, "base_url"),
        ({"base_url": "http://127.0.0.1/v1?key=1"}, "base_url"),
        ({"key": "two words"}, "key"),
        ({"price_input": 1}, "price_output"),
        ({"provider": "gemini", "model": "../files"}, "model"),
        ({"provider": "gemini", "web_search": True}, "search_agreed"),
    ],
)
def test_a_bad_value_is_named_and_nothing_changes(connection, change, values, field):
    with pytest.raises(ValidationError) as raised:
        change(**values)

    assert list(raised.value.message_dict) == [field]
    assert endpoint_of(Connection.objects.get(pk=connection.pk)).key == KEY


def test_the_leads_price_comes_before_the_list(connection, change):
    assert price_of(connection) == Price(0, 0)
    assert price_of(change(provider="openai")) is None
    assert price_of(change(model="gpt-5.2")).output == 14
    assert price_of(change(price_input=1, price_output=2, price_search=3)) == Price(1, 2, 3)


def test_a_connection_goes_with_its_product(connection, lead):
    delete_record(connection.product, actor=lead)

    assert [model.objects.count() for model in (Connection, ModelChoice, StoredKey)] == [1, 1, 1]
