"""Country, language and script names in the reader's language."""

import unicodedata
from collections.abc import Callable, Iterable
from functools import cache

from babel import Locale
from django.utils.translation import get_language

from panels.method import names
from panels.method.spelling import words

ANY_SCRIPT = "Zyyy"


def country_name(code: str) -> str:
    return names.country_name(code, get_language() or "en")


def language_name(tag: str) -> str:
    return names.language_name(tag, get_language() or "en")


def script_name(code: str) -> str:
    return names.script_name(code, get_language() or "en")


def named_choices(codes: Iterable[str], name: Callable[[str], str]) -> list[tuple[str, str]]:
    return sorted(((code, name(code)) for code in codes), key=lambda choice: words(choice[1]))


@cache
def scripts() -> dict[str, str]:
    """The English name of each ISO 15924 code."""
    return dict(Locale("en").scripts)


def script_written_in(text: str) -> str:
    """The script of the first letter. Unicode's name for a letter begins with its script."""
    letters = (unicodedata.name(letter, "") for letter in text if letter.isalpha())
    word = next(letters, "").partition(" ")[0].replace("CJK", "HAN")
    return next((code for code, name in scripts().items() if name.upper() == word), ANY_SCRIPT)
