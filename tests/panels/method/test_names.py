import subprocess
import sys

import pycountry
import pytest

from panels.method import cldr
from panels.method.names import (
    country_code,
    country_name,
    language_name,
    language_tag,
    text_direction,
)
from panels.tables.faults import Unreadable


@pytest.mark.parametrize(
    ("code", "spellings"),
    {
        "TR": ["tr", "TUR", "792", "Türkiye", "TÜRKİYE", "Turkey", "turkiye"],
        "DE": ["Almanya", "Germany (DE)"],
        "CD": ["Congo (DRC)", "Congo, Dem. Rep.", "Congo - Kinshasa"],
        "CG": ["Congo (Brazzaville)", "Republic of the Congo"],
        "NA": ["NA", "Namibia"],
        "NO": ["no"],
        "XK": ["XK", "XKX", "412", "Kosova"],
        "PS": ["Palestine", "Filistin"],
        "AF": ["4", "004"],
        "GB": ["UK"],
        "KN": ["St. Kitts & Nevis", "Saint Kitts and Nevis"],
        "CZ": ["Czechia (Czech Republic)"],
        "UA": ["Ukraine (with certain exceptions)"],
    }.items(),
)
def test_a_country_is_found_by_any_code_or_name(code, spellings):
    assert {country_code(spelling) for spelling in spellings} == {code}


@pytest.mark.parametrize(
    "text",
    [
        "Sudan South",
        "Sudan (South)",
        "China (Taiwan)",
        "Congo",
        "Korea",
        "Virgin Islands",
        "N/A",
        "EU",
        "ZZ",
        "954",
        "Europe",
    ],
)
def test_a_country_is_never_guessed(text):
    with pytest.raises(Unreadable):
        country_code(text)


def test_a_refusal_hints_at_the_nearest_name():
    with pytest.raises(Unreadable, match=r"Did you mean South Sudan \(SS\)"):
        country_code("Sudan South")


def test_the_territories_are_those_of_iso_and_kosovo():
    assert set(cldr.territories()) == {country.alpha_2 for country in pycountry.countries} | {"XK"}
    for country in pycountry.countries:
        assert country_code(country.alpha_3) == country_code(country.numeric) == country.alpha_2


@pytest.mark.parametrize("locale", ["en", "tr"])
def test_every_name_that_is_shown_is_read_back(locale):
    for code in cldr.territories():
        assert country_code(country_name(code, locale)) == code
    for tag in [*dict(cldr.languages_by_speakers()[:150]), "sr-Latn", "pt-BR", "zh-Hant-HK"]:
        assert language_tag(language_name(tag, locale)) == tag


@pytest.mark.parametrize(
    ("tag", "spellings"),
    {
        "pt-BR": ["pt_br", "PT-br", "pt BR", "Brazilian Portuguese", "Portekizce (Brezilya)"],
        "de": ["deu", "ger", "German", "ALMANCA"],
        "en": ["İngilizce", "INGILIZCE", "eng"],
        "zh-Hant": ["zh_hant", "Traditional Chinese", "Chinese (Traditional)"],
        "sr-Cyrl": ["SR-CYRL"],
        "he": ["iw"],
        "no": ["NO"],
    }.items(),
)
def test_a_language_is_found_by_any_code_or_name(tag, spellings):
    assert {language_tag(spelling) for spelling in spellings} == {tag}


@pytest.mark.parametrize("text", ["English please", "en.", "und", "xx", "en-Abcd", "x-own", "N/A"])
def test_a_language_is_never_guessed(text):
    with pytest.raises(Unreadable):
        language_tag(text)


def test_direction_follows_the_script():
    tags = ["ar", "he", "dv", "pa-Arab", "ckb", "pa", "ku", "tr"]
    assert [text_direction(tag) for tag in tags] == ["rtl"] * 5 + ["ltr"] * 3
    assert [cldr.script_of(tag) for tag in ("zh-TW", "sr", "sr-Latn")] == ["Hant", "Cyrl", "Latn"]


def test_plain_codes_load_no_name_table():
    script = (
        "import sys; from panels.method.names import *; country_code('TUR'); language_tag('pt_br');"
        "print({'babel', 'pycountry', 'marisa_trie', 'language_data.name_data'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\n"


def test_the_starting_frame_never_exceeds_a_population():
    for code, territory in cldr.territories().items():
        tags = [spoken.language for spoken in territory.languages]
        cells = cldr.starting_frame({code: territory.population}, tags)
        assert sum(cells.values()) <= territory.population


def test_official_languages_come_first_and_leave_room_for_the_others():
    spoken = cldr.territories()["NL"].languages
    cells = cldr.starting_frame({"NL": 10**9}, [language.language for language in spoken])
    official = sum(cells["NL", language.language] for language in spoken if language.official)
    assert official == pytest.approx(0.95e9, abs=10)
    assert sum(cells.values()) == pytest.approx(1e9, abs=20)
    assert cldr.starting_frame({"NL": 10**9}, ["en"]) == {("NL", "en"): cells["NL", "en"]}


@pytest.mark.parametrize(
    ("country", "scope", "tag"),
    [
        ("CN", ["zh-Hans", "zh-Hant"], "zh-Hans"),
        ("TW", ["zh", "zh-Hant"], "zh-Hant"),
        ("BR", ["pt", "pt-BR"], "pt-BR"),
        ("PT", ["pt", "pt-BR"], "pt"),
        ("MX", ["es", "es-419"], "es-419"),
        ("ES", ["es", "es-419"], "es"),
    ],
)
def test_people_go_to_the_closest_tag_in_scope_and_to_no_other(country, scope, tag):
    assert list(cldr.starting_frame({country: 1000}, scope)) == [(country, tag)]
