"""Countries, languages and scripts by name, in the language of the page."""

import unicodedata
from collections.abc import Callable, Iterable
from functools import cache

from babel import Locale
from django.conf import settings
from django.utils.translation import get_language

from panels.method import names
from panels.method.spelling import key

ANY_SCRIPT = "Zyyy"


def country_name(code: str) -> str:
    return names.country_name(code, _locale())


def language_name(tag: str) -> str:
    return names.language_name(tag, _locale())


def script_name(code: str) -> str:
    return names.script_name(code, _locale())


def by_name(codes: Iterable[str], name: Callable[[str], str]) -> list[tuple[str, str]]:
    """Codes with their names, in the order of the names."""
    return sorted(((code, name(code)) for code in codes), key=lambda pair: key(pair[1]))


@cache
def scripts() -> dict[str, str]:
    """The English name of each ISO 15924 code."""
    return dict(Locale("en").scripts)


def script_written_in(text: str) -> str:
    """The script of the first letter. Unicode's name for a letter begins with its script."""
    letters = (unicodedata.name(letter, "") for letter in text if letter.isalpha())
    word = next(letters, "").partition(" ")[0].replace("CJK", "HAN")
    return next((code for code, name in scripts().items() if name.upper() == word), ANY_SCRIPT)


def _locale() -> str:
    return get_language() or settings.LANGUAGE_CODE
