"""Country and language names in the reader's language."""

from collections.abc import Callable, Iterable

from django.utils.translation import get_language

from panels.method import names
from panels.method.spelling import words


def country_name(code: str) -> str:
    return names.country_name(code, get_language() or "en")


def language_name(tag: str) -> str:
    return names.language_name(tag, get_language() or "en")


def named_choices(codes: Iterable[str], name: Callable[[str], str]) -> list[tuple[str, str]]:
    return sorted(((code, name(code)) for code in codes), key=lambda choice: words(choice[1]))
