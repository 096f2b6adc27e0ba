"""Country, language and script names in the reader's language."""

import unicodedata
from collections.abc import Callable, Iterable
from functools import cache

from babel import Locale
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from panels.method import names
from panels.method.vocabulary import NO_COUNTRY
from panels.tables.spelling import normalize

ANY_SCRIPT = "Zyyy"
MOST_NAMED = 6
# Letters with a place of their own in an alphabet, each spelled to sort right after another.
OWN_LETTERS = {
    "tr": str.maketrans(
        dict(zip("çğıöşüÇĞIÖŞÜ", 2 * ["c~", "g~", "h~", "o~", "s~", "u~"], strict=True))
    ),
}


def country_name(code: str) -> str:
    if code == NO_COUNTRY:
        return _("No country")
    return names.country_name(code, get_language() or "en")


def language_name(tag: str) -> str:
    return names.language_name(tag, get_language() or "en")


def pair_name(country: str, language: str) -> str:
    return f"{country_name(country)} × {language_name(language)}"


def script_name(code: str) -> str:
    return names.script_name(code, get_language() or "en")


def alphabetical(named: object) -> str:
    """A sort key. Other accents are set aside, so that Åland does not come after Zimbabwe."""
    spelled = str(named).translate(OWN_LETTERS.get(get_language() or "en", {}))
    letters = normalize("NFKD", spelled).casefold()
    return "".join(letter for letter in letters if letter.isalnum() or letter in " ~")


def by_name(codes: Iterable[str], name: Callable[[str], str]) -> list[str]:
    return sorted(codes, key=lambda code: alphabetical(name(code)))


def named_choices(codes: Iterable[str], name: Callable[[str], str]) -> list[tuple[str, str]]:
    return [(code, name(code)) for code in by_name(codes, name)]


def some_names(codes: Iterable[str], name: Callable[[str], str]) -> str:
    """For a sentence: the first few, and how many more."""
    ordered = by_name(codes, name)
    shown = ", ".join(map(name, ordered[:MOST_NAMED]))
    if more := len(ordered[MOST_NAMED:]):
        return _("%(names)s and %(more)s more") % {"names": shown, "more": more}
    return shown


@cache
def scripts() -> dict[str, str]:
    """The English name of each ISO 15924 code."""
    return dict(Locale("en").scripts)


def script_written_in(text: str) -> str:
    """The script of the first letter. Unicode's name for a letter begins with its script."""
    letters = (unicodedata.name(letter, "") for letter in text if letter.isalpha())
    word = next(letters, "").partition(" ")[0].replace("CJK", "HAN")
    return next((code for code, name in scripts().items() if name.upper() == word), ANY_SCRIPT)
