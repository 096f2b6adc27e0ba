"""A card's codes as words in the active language."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import date

from babel.dates import format_date
from babel.lists import format_list
from django.utils.html import escape
from django.utils.safestring import mark_safe
from django.utils.translation import gettext as _

from geo1000.cards.numbers import active_locale
from panels.core.names import by_name, country_name, language_name
from panels.method import vocabulary
from panels.method.card import AnyCard, is_question_card
from panels.method.figures.card import Measured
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


def fix_owner(owner: str, card: AnyCard) -> str:
    if is_question_card(card):
        if owner == FixOwner.PROVIDER:
            return _("each product’s provider")
        return _("the entity") if owner == FixOwner.ENTITY else card["header"]["owner"]
    header = card["header"]
    if owner == FixOwner.PROVIDER:
        return _("the provider of %(product)s") % {"product": header["product"]}
    return header["entity"] if owner == FixOwner.ENTITY else header["owner"]


def seen(counts: Mapping[str, float]) -> list[tuple[str, float]]:
    """The codes that were counted at all, most frequent first."""
    return sorted(((code, n) for code, n in counts.items() if n), key=lambda pair: -pair[1])


def day(when: date | str) -> str:
    """A card's JSON has its dates as text."""
    shown = date.fromisoformat(when) if isinstance(when, str) else when
    return format_date(shown, "d MMM y", locale=active_locale())


def period(days: Measured | None) -> str:
    if not days:
        return _("Not recorded")
    first, last = day(days["first"]), day(days["last"])
    return first if first == last else _("%(low)s to %(high)s") % {"low": first, "high": last}


def listed(names: Sequence[str]) -> str:
    """In their own order, joined as in a sentence."""
    return format_list(list(names), locale=active_locale())


def marked_up(sentence: str, **texts: object) -> str:
    """A translated sentence that has markup of its own, with users' texts in it."""
    return mark_safe(sentence % {name: escape(text) for name, text in texts.items()})  # noqa: S308
