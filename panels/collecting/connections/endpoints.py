"""From a stored connection to what an adapter needs."""

from django.conf import settings

from panels.collecting import prices
from panels.collecting.adapters.failures import Rejected, Transient
from panels.collecting.adapters.interface import OWN_ADDRESSES, Endpoint, Price, Provider
from panels.collecting.connections.keys import key_of
from panels.collecting.models import Connection, ModelChoice
from panels.core import addresses
from panels.tables.faults import N_

NOT_ALLOWED = N_("Use a public https address. Only an administrator may give a private one.")
NOT_AGREED = N_(
    "Google’s terms may forbid storing or analysing answers that used its search. "
    "Confirm that your agreement allows it."
)
NO_CONSENT = N_(
    "Participants’ answers go to a provider only if their consent says so. Confirm that it does."
)


def endpoint_of(connection: Connection, wave: int | None = None) -> Endpoint:
    """It looks the address up, so call it outside a transaction. Raises a `Failure`."""
    choice = connection.choice_in(wave)
    if lacks_agreement(connection, choice):
        raise Rejected(NOT_AGREED)
    key = key_of(connection, choice.provider)
    if not connection.base_url and addresses.PUBLIC not in settings.CONNECTION_TARGETS:
        raise Rejected(N_("The operator of this site allows no connection to a public address."))
    url = connection.base_url or OWN_ADDRESSES[choice.provider]
    target = target_of(url, private=connection.private_allowed)
    price = price_for(connection, choice)
    return Endpoint(Provider(choice.provider), choice.model, target, key, choice.max_tokens, price)


def target_of(url: str, *, private: bool) -> addresses.Target:
    if not settings.CONNECTION_TARGETS:
        raise Rejected(N_("The operator of this site has turned connections off."))
    allowed = [*settings.CONNECTION_TARGETS, *(addresses.PRIVATE if private else ())]
    try:
        if "?" in url or "#" in url:  # A key in there would be shown, and kept in the history.
            raise addresses.Malformed
        return addresses.resolve(url, allowed)
    except addresses.Malformed:
        cause = N_("Give an address like https://example.org/v1, in ASCII, with no login or query.")
        raise Rejected(cause) from None
    except addresses.UnknownHost:
        raise Transient(N_("This host’s name is unknown.")) from None
    except addresses.NotAllowed:
        raise Rejected(NOT_ALLOWED) from None


def lacks_agreement(connection: Connection, choice: ModelChoice) -> bool:
    return choice.provider == Provider.GEMINI and choice.web_search and not connection.search_agreed


def lacks_consent(connection: Connection) -> bool:
    """A question audit has no participants."""
    return not (connection.consent_covers or connection.audit.is_question_audit)


def price_of(connection: Connection, wave: int | None = None) -> Price | None:
    return price_for(connection, connection.choice_in(wave))


def price_for(connection: Connection, choice: ModelChoice) -> Price | None:
    """The lead's, or else the listed one. A server on one's own network is taken to be free."""
    local = connection.private_allowed or connection.base_url.startswith("http:")
    price: Price | None
    if connection.price_input is not None and connection.price_output is not None:
        fee = prices.SEARCH_FEES[choice.provider]
        price = Price(connection.price_input, connection.price_output, fee)
    elif local and choice.provider == Provider.COMPATIBLE:
        price = prices.FREE
    else:
        price = prices.listed_price(choice.provider, choice.model, connection.base_url)
    if price and connection.price_search is not None:
        return price._replace(search=connection.price_search)
    return price
