"""Territories and their languages from Unicode CLDR, and the starting frame made from them."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from importlib.resources import files
from xml.etree import ElementTree

import langcodes

KOSOVO = "XK"
FIRST_PRIVATE_NUMBER = 900
KEPT_FOR_UNOFFICIAL = Fraction(5, 100)


@dataclass(frozen=True)
class Spoken:
    language: str
    share: Fraction
    official: bool


@dataclass(frozen=True)
class Territory:
    alpha3: str
    numeric: int
    population: int
    languages: tuple[Spoken, ...]


@cache
def _supplement() -> ElementTree.Element:
    # Territory populations have no API in any library.
    data = files("language_data").joinpath("data/supplementalData.xml").read_bytes()
    return ElementTree.fromstring(data)  # noqa: S314


@cache
def territories() -> Mapping[str, Territory]:
    """The 249 territories of ISO 3166-1 and Kosovo, by alpha-2 code."""
    codes = {node.attrib["type"]: node.attrib for node in _supplement().iter("territoryCodes")}
    found = {}
    for node in _supplement().iterfind("territoryInfo/territory"):
        code = node.attrib["type"]
        numeric = int(codes.get(code, {}).get("numeric", FIRST_PRIVATE_NUMBER))
        if numeric < FIRST_PRIVATE_NUMBER or code == KOSOVO:
            languages = tuple(
                Spoken(
                    language.attrib["type"].replace("_", "-"),
                    Fraction(language.attrib["populationPercent"]) / 100,
                    "officialStatus" in language.attrib,
                )
                for language in node
            )
            population = int(node.attrib["population"])
            found[code] = Territory(codes[code]["alpha3"], numeric, population, languages)
    return dict(sorted(found.items()))


@cache
def languages_by_speakers() -> tuple[tuple[str, int], ...]:
    """Every language with its speakers, most first. Second languages count."""
    return speakers_in({code: territory.population for code, territory in territories().items()})


def speakers_in(populations: Mapping[str, int]) -> tuple[tuple[str, int], ...]:
    """The same for these countries, with these populations."""
    speakers: Counter[str] = Counter()
    for country, population in populations.items():
        for spoken in territories()[country].languages:
            tag = langcodes.standardize_tag(spoken.language)
            speakers[tag] += int(spoken.share * population)
    del speakers["und"]
    return tuple(speakers.most_common())


@cache
def written_form(tag: str) -> tuple[str | None, str | None]:
    """The language as CLDR lists it, and the script."""
    language = langcodes.get(tag)
    if is_filed_under_macrolanguage(tag):
        language = language.prefer_macrolanguage()
    return language.language, language.maximize().script


def is_filed_under_macrolanguage(tag: str) -> bool:
    """As Mandarin is under Chinese. CLDR does this for the dominant member only."""
    language = langcodes.get(tag)
    is_dominant = language.prefer_macrolanguage().language != language.language
    return is_dominant and language.language not in _listed_languages()


@cache
def _listed_languages() -> set[str]:
    return {one.language for territory in territories().values() for one in territory.languages}


def script_of(tag: str) -> str:
    """The ISO 15924 code of the script that a tag names, or most likely means."""
    return written_form(tag)[1] or "Zzzz"


def starting_frame(
    populations: Mapping[str, int], languages: Iterable[str]
) -> dict[tuple[str, str], int]:
    """People by country and language in scope. A country's cells never exceed its population."""
    tags = sorted(languages)
    cells: Counter[tuple[str, str]] = Counter()
    for country, population in populations.items():
        for spoken, share in _shares_that_fit(territories()[country].languages):
            if tag := _tag_in_scope(spoken, country, tags):
                cells[country, tag] += int(share * population)
    return dict(sorted((+cells).items()))


def _shares_that_fit(languages: Iterable[Spoken]) -> list[tuple[str, Fraction]]:
    """CLDR's shares overlap. Official languages are served first, the others from what is left."""
    official = [spoken for spoken in languages if spoken.official]
    others = [spoken for spoken in languages if not spoken.official]
    first = _scaled(official, 1 - KEPT_FOR_UNOFFICIAL if others else Fraction(1))
    return first + _scaled(others, Fraction(1) - sum(share for _, share in first))


def _scaled(group: list[Spoken], room: Fraction) -> list[tuple[str, Fraction]]:
    total = sum(spoken.share for spoken in group)
    scale = room / total if total > room else 1
    return [(spoken.language, spoken.share * scale) for spoken in group]


def _tag_in_scope(spoken: str, country: str, tags: list[str]) -> str | None:
    """The closest fit: in Brazil pt-BR comes before pt, and in Portugal it does not fit at all."""
    regions = [*_regions_around(country), None]
    fits = [
        (regions.index(region), tag != spoken, tag)
        for tag in tags
        if written_form(tag) == written_form(spoken)
        and (region := langcodes.get(tag).territory) in regions
    ]
    return min(fits)[2] if fits else None


@cache
def _regions_around(place: str) -> tuple[str, ...]:
    """A place, then the regions that hold it, such as 419 for Latin America."""
    holders = [
        group.attrib["type"]
        for group in _supplement().iterfind("territoryContainment/group")
        if place in group.attrib["contains"].split()
    ]
    return (place, *(region for holder in holders for region in _regions_around(holder)))
