"""A card's codes as words in the active language."""

from collections.abc import Iterable, Mapping
from datetime import date

from babel.dates import format_date
from django.utils.translation import gettext as _

from geo1000.cards.numbers import active_locale
from panels.core.names import by_name, country_name, language_name
from panels.method import vocabulary
from panels.method.card import Card
from panels.method.vocabulary import FixOwner


def languages(tags: Iterable[str]) -> str:
    return ", ".join(map(language_name, by_name(tags, language_name)))


def countries(codes: Iterable[str]) -> str:
    return ", ".join(map(country_name, by_name(codes, country_name)))


def meaning(code: str, kind: str) -> str:
    """`kind` names the vocabulary, since several of them share a code such as UNKNOWN."""
    return _(getattr(vocabulary, kind)(code).label)


def meanings(codes: Iterable[str], kind: str) -> str:
    return "; ".join(meaning(code, kind) for code in codes)


def fix_owner(owner: str, card: Card) -> str:
    header = card["header"]
    if owner == FixOwner.PROVIDER:
        return _("the provider of %(product)s") % {"product": header["product"]}
    return header["entity"] if owner == FixOwner.ENTITY else header["owner"]


def seen(counts: Mapping[str, int]) -> list[tuple[str, int]]:
    """The codes that were counted at all, most frequent first."""
    return sorted(((code, n) for code, n in counts.items() if n), key=lambda pair: -pair[1])


def day(when: date | str) -> str:
    """A card's JSON has its dates as text."""
    shown = date.fromisoformat(when) if isinstance(when, str) else when
    return format_date(shown, "d MMM y", locale=active_locale())


def measured(card: Card) -> str:
    if not card["measured"]:
        return _("Not recorded")
    first, last = day(card["measured"]["first"]), day(card["measured"]["last"])
    return first if first == last else _("%(low)s to %(high)s") % {"low": first, "high": last}
