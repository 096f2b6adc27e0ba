"""Countries and languages: from what people type to codes, and from codes to what people read.

A name counts only if it matches in full. The name tables load when a name is first met.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import cache, lru_cache
from typing import Literal

import langcodes
import polars as pl

from panels.method.cldr import KOSOVO, script_of, territories
from panels.tables.faults import N_, Phrase, Unreadable, hinted, nearest
from panels.tables.parsers import each
from panels.tables.spelling import words

NAME_LOCALES = ("en", "tr")
LONGEST_NAME = 100
UN_KOSOVO = "412"
EU_CODES = {"EL": "GR", "UK": "GB"}
NOT_LANGUAGES = {None, "und", "mul", "mis", "zxx"}
RIGHT_TO_LEFT = {
    *("Adlm", "Arab", "Aran", "Armi", "Avst", "Gara", "Hebr", "Mand", "Mend", "Nkoo", "Phnx"),
    *("Rohg", "Samr", "Syrc", "Syre", "Syrj", "Syrn", "Thaa", "Yezi"),
}
BRACKETED = re.compile(r"([^()]+)\(([^()]+)\)\s*")
FORM_OF_STATE = re.compile(r"(.+ of) (.+)", re.IGNORECASE)
RESERVATION = re.compile(r"with (\w+ )?exceptions|(except|excluding) .+", re.IGNORECASE)

# Spellings of the World Bank, the UN and everyday use that neither CLDR nor ISO lists.
OTHER_COUNTRY_NAMES = {
    "AE": ["UAE", "BAE"],
    "CD": ["Congo, Dem. Rep.", "Democratic Republic of Congo", "DR Congo", "DRC", "Congo", "Kongo"],
    "CG": ["Congo, Rep.", "Kongo"],
    "EG": ["Egypt, Arab Rep."],
    "FM": ["Micronesia, Fed. Sts.", "Micronesia (Fed. States of)"],
    "GB": ["Great Britain"],
    "HK": ["China, Hong Kong SAR", "Hong Kong, China"],
    "IR": ["Iran, Islamic Rep."],
    "KP": [
        "Korea, Dem. People's Rep.",
        "Dem. People's Republic of Korea",
        "Korea, North",
        "Korea",
        "Kore",
    ],
    "KR": ["Korea, Rep.", "Korea, South", "Republic of Korea", "Korea", "Kore"],
    "LA": ["Lao PDR"],
    "MK": ["Macedonia", "Makedonya"],
    "MO": ["China, Macao SAR", "Macao, China", "Macau"],
    "PR": ["Puerto Rico (US)"],
    "PS": ["West Bank and Gaza"],
    "TW": ["China, Taiwan Province of China"],
    "VA": ["Holy See", "Vatican"],
    "VE": ["Venezuela, RB"],
    "VG": ["Virgin Islands"],
    "VI": ["United States Virgin Islands", "Virgin Islands"],
    "WF": ["Wallis and Futuna Islands"],
    "XK": ["Kosovo (under UNSC res. 1244)"],
    "YE": ["Yemen, Rep."],
}

Index = Mapping[str, set[str]]


def country_by_code(text: str) -> str | None:
    """The alpha-2 code for an alpha-2, alpha-3 or numeric one."""
    code = text.strip().upper().replace("İ", "I")
    return _country_codes().get(code.lstrip("0") if code.isdecimal() else code)


def country_code(text: str) -> str:
    """The alpha-2 code for any ISO code or English or Turkish name, or `Unreadable`."""
    if code := country_by_code(text):
        return code
    if found := countries_called(text):
        return _only(found)
    hint = _hint(text, _country_index())
    raise Unreadable(
        hinted(
            N_("This is not a known country. Give its ISO code or its English or Turkish name."),
            hint and f"{country_name(hint)} ({hint})",
        )
    )


def language_tag(text: str) -> str:
    """The canonical BCP 47 tag for any ISO code or English or Turkish name, or `Unreadable`."""
    if tag := _canonical(text.strip()):
        return tag
    if found := _languages_called(text):
        return _only(found)
    if tag := _canonical("-".join(text.replace("-", " ").split())):
        return tag
    hint = _hint(text, _shown_language_index())
    raise Unreadable(
        hinted(
            N_("This is not a known language. Give its tag or its English or Turkish name."),
            hint and f"{language_name(hint)} ({hint})",
        )
    )


def country_name(code: str, locale: str = "en") -> str:
    return _display_names(locale, "territories").get(code, code)


def script_name(code: str, locale: str = "en") -> str:
    return _display_names(locale, "scripts").get(code, code)


@lru_cache(maxsize=4096)
def language_name(tag: str, locale: str = "en") -> str:
    """Such as "Serbian (Latin)". Two tags never share a name because of a subtag left out."""
    language = langcodes.get(tag)
    name = _display_names(locale, "languages").get(language.language or tag)
    details = [
        *([script_name(language.script, locale)] if language.script else []),
        *([country_name(language.territory, locale)] if language.territory else []),
        *(language.extlangs or []),
        *(language.variants or []),
        *(language.extensions or []),
        *([language.private] if language.private else []),
    ]
    name = name or language.language_name(locale)
    return f"{name} ({', '.join(details)})" if details else name


def text_direction(tag: str) -> Literal["ltr", "rtl"]:
    return "rtl" if script_of(tag) in RIGHT_TO_LEFT else "ltr"


@cache
def _display_names(locale: str, kind: str) -> Mapping[str, str]:
    from babel import Locale

    return dict(getattr(Locale.parse(locale.replace("-", "_")), kind))


@cache
def _country_codes() -> Mapping[str, str]:
    codes = {"XKX": KOSOVO, UN_KOSOVO: KOSOVO, **EU_CODES}
    for code, territory in territories().items():
        codes |= dict.fromkeys([code, territory.alpha3], code)
        if code != KOSOVO:
            codes[str(territory.numeric)] = code
    return codes


def countries_called(text: str) -> set[str]:
    index = _country_index()
    if found := index.get(_key(text)):
        return found
    if not (parts := BRACKETED.fullmatch(text[:LONGEST_NAME])):
        return set()
    # Brackets can change the country, as in "Sudan (South)", so both parts must agree.
    outer, inner = parts.groups()
    if RESERVATION.fullmatch(inner):
        return countries_called(outer)
    one, other = (
        {code} if (code := country_by_code(part)) else countries_called(part)
        for part in (outer, inner)
    )
    return one & other


def _canonical(text: str) -> str | None:
    text = text.replace("İ", "I").replace("ı", "i")
    if len(text) > LONGEST_NAME or not re.fullmatch(r"[A-Za-z]{2,3}([-_][A-Za-z0-9]+)*", text):
        return None
    if not langcodes.tag_is_valid(text) or langcodes.get(text).language in NOT_LANGUAGES:
        return None
    return langcodes.standardize_tag(text)


def _languages_called(text: str) -> set[str]:
    index = _language_index()
    tags = index.get(_key(text), set())
    if not tags and (parts := BRACKETED.fullmatch(text[:LONGEST_NAME])):
        tags = index.get(_key(parts[1]), set())
        for detail in parts[2].split(","):
            subtags = _cldr_index("script").get(_key(detail)) or _cldr_index("territory").get(
                _key(detail), set()
            )
            tags = {f"{tag}-{subtag}" for tag in tags for subtag in subtags}
    return {canonical for tag in tags if (canonical := _canonical(tag))}


def _only(codes: set[str]) -> str:
    if len(codes) > 1:
        remedy = N_("This name has more than one meaning. Give one of these codes: %(codes)s.")
        raise Unreadable(Phrase(remedy, codes=", ".join(sorted(codes))))
    return min(codes)


def _hint(text: str, index: Index) -> str | None:
    same_words = (name for name in index if sorted(name.split()) == sorted(_key(text).split()))
    name = next(same_words, None) or nearest(_key(text), index)
    return min(index[name]) if name else None


@lru_cache(maxsize=8)
def _key(name: str) -> str:
    spelled_out = words(name[: LONGEST_NAME + 1].replace("&", " and ").replace(".", ". "))
    return " ".join("saint" if word == "st" else word for word in spelled_out if word != "the")


def _index(names: Iterable[tuple[str, str]]) -> Index:
    index = defaultdict(set)
    for name, code in names:
        index[_key(name)].add(code)
    return dict(index)


def _cldr_names(category: str) -> Iterator[tuple[str, str]]:
    # language_data's own look-up also accepts prefixes, which turns "Sudan South" into Sudan.
    from language_data.names import load_trie
    from language_data.util import data_filename

    for locale in NAME_LOCALES:
        trie = load_trie(data_filename(f"trie/{locale}/name_to_{category}.marisa"))
        yield from ((name, code.decode()) for name, code in trie.items())


@cache
def _cldr_index(category: str) -> Index:
    return _index(_cldr_names(category))


@cache
def _shown_language_index() -> Index:
    shown = (_display_names(locale, "languages").items() for locale in NAME_LOCALES)
    return _index((name, code.replace("_", "-")) for names in shown for code, name in names)


@cache
def _language_index() -> Index:
    # Rare languages give way to the well-known ones of the same name, and to codes: one is "En".
    rare = _cldr_index("language").items()
    return {name: tags for name, tags in rare if len(name) > 3} | dict(_shown_language_index())


@cache
def _country_index() -> Index:
    import pycountry

    names = list(_cldr_names("territory"))
    names += [(name, code) for code, others in OTHER_COUNTRY_NAMES.items() for name in others]
    names += [(country_name(code, tag), code) for code in territories() for tag in NAME_LOCALES]
    for country in pycountry.countries:
        spellings = (
            getattr(country, kind, "") for kind in ("name", "official_name", "common_name")
        )
        names += [(name, country.alpha_2) for name in spellings if name]
    # Sorted lists put the form of state last: "Congo, Republic of the".
    names += [(FORM_OF_STATE.sub(r"\2, \1", name), code) for name, code in names]
    return _index((name, code) for name, code in names if code in territories())


# For a column of a table.
COUNTRY = each(pl.Categorical(), country_code)
LANGUAGE = each(pl.Categorical(), language_tag)
