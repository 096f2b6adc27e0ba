"""The tables that say what is in scope: countries, languages and the frame."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import polars as pl

from panels.method import cldr, names
from panels.method.names import COUNTRY, LANGUAGE
from panels.method.study import Cell, Country, Language
from panels.method.study_format.header import MOST_REPEATS
from panels.method.vocabulary import (
    NO_COUNTRY,
    Eligibility,
    Frequency,
    Gate,
    GateState,
    LanguageSet,
    Support,
)
from panels.tables import parsers
from panels.tables.columns import ROW, Column, HeaderMapping
from panels.tables.faults import N_, Amount, Phrase, Unreadable, hinted
from panels.tables.reading import ValueMapping, check_table, read_table
from panels.tables.source import Source

GATE_COLUMNS = {gate: f"{gate}_gate" for gate in Gate}
COUNTRY_ALIASES = ("country code", "country name", "ülke")
LANGUAGE_ALIASES = ("language code", "language tag", "language name", "dil")
POPULATION_ALIASES = ("nüfus",)

COUNTRY_COLUMNS = (
    Column("country", COUNTRY, required=True, aliases=COUNTRY_ALIASES, unique=True),
    Column("status", parsers.code(Eligibility), required=True),
    Column("population", parsers.whole_number(), aliases=POPULATION_ALIASES),
    Column("frequency", parsers.code(Frequency)),
)
LANGUAGE_COLUMNS = (
    Column("language", LANGUAGE, required=True, aliases=LANGUAGE_ALIASES, unique=True),
    Column("support", parsers.code(Support), required=True),
    Column("sets", parsers.code_list(LanguageSet)),
    Column("reason", default=""),
    Column("domain", default=""),
    *(
        Column(name, parsers.code(GateState), default=GateState.NOT_ASSESSED)
        for name in GATE_COLUMNS.values()
    ),
)
QUESTION_LANGUAGE_COLUMNS = (
    LANGUAGE_COLUMNS[0],
    replace(LANGUAGE_COLUMNS[1], required=False, default=Support.UNKNOWN),
    *LANGUAGE_COLUMNS[2:],
    Column("repeats", parsers.whole_number(1, MOST_REPEATS)),
    Column("judged", parsers.BOOLEAN, default=True),
)
CELL_PEOPLE = Column(
    "population", parsers.whole_number(), required=True, aliases=POPULATION_ALIASES
)
PLANNED = Column("planned", parsers.whole_number())


def read_countries(source: Source | Path) -> dict[str, Country]:
    rows = read_table(source, COUNTRY_COLUMNS).select(column.name for column in COUNTRY_COLUMNS)
    return {
        code: Country(
            Eligibility(status),
            cldr.territories()[code].population if population is None else population,
            frequency and Frequency(frequency),
        )
        for code, status, population, frequency in rows.iter_rows()
    }


def read_languages(
    source: Source | Path, columns: Sequence[Column] = LANGUAGE_COLUMNS
) -> dict[str, Language]:
    return {
        row["language"]: Language(
            Support(row["support"]),
            tuple(map(LanguageSet, row["sets"] or ())),
            row["reason"],
            row["domain"],
            {gate: GateState(row[name]) for gate, name in GATE_COLUMNS.items()},
            row.get("repeats"),
            row.get("judged", True),
        )
        for row in read_table(source, columns).iter_rows(named=True)
    }


def country_column(registry: Collection[str]) -> Column:
    if registry:
        remedy = N_("This country is not in the country registry. Add it there, or correct it.")
        parser = parsers.among(COUNTRY, registry, remedy)
        return Column("country", parser, required=True, aliases=COUNTRY_ALIASES)
    parser = parsers.each(pl.Categorical(), _no_country)
    return Column("country", parser, aliases=COUNTRY_ALIASES, default=NO_COUNTRY)


def language_column(registry: Collection[str]) -> Column:
    remedy = N_("This language is not in the language registry. Add it there, or correct it.")

    def read(text: str) -> str:
        if (tag := names.language_tag(text)) in registry:
            return tag
        kin = (known for known in registry if known.split("-")[0] == tag.split("-")[0])
        raise Unreadable(hinted(remedy, min(kin, default=None)))

    parser = parsers.each(pl.Categorical(), read)
    return Column("language", parser, required=True, aliases=LANGUAGE_ALIASES)


def _no_country(text: str) -> str:
    if text.upper() != NO_COUNTRY:
        raise Unreadable(N_("There is no country registry. Add one, or leave this column out."))
    return NO_COUNTRY


def read_frame(
    source: Source | Path,
    populations: Mapping[str, int],
    languages: Collection[str],
    *,
    mapping: HeaderMapping | None = None,
    values: ValueMapping | None = None,
) -> list[Cell]:
    """Cells within the registries. `populations` is empty for a study with no countries."""
    columns = (country_column(populations), language_column(languages), CELL_PEOPLE, PLANNED)
    table = check_table(source, columns, mapping=mapping, values=values)
    table.refuse_repeats("country", "language")
    totals = table.rows.group_by("country").agg(pl.sum("population"), pl.last(ROW))
    for country, total, row in totals.iter_rows():
        if total > populations.get(country, total):
            remedy = Phrase(
                N_(
                    "The cells of %(country)s add up to %(total)s, more than its population of"
                    " %(population)s. Count each person under one language only."
                ),
                country=country,
                total=Amount(total),
                population=Amount(populations[country]),
            )
            table.refuse(pl.col(ROW) == row, "population", remedy)
    return [Cell(*cell) for cell in table.accepted().drop(ROW).iter_rows()]


def cldr_frame(countries: Mapping[str, Country], languages: Collection[str]) -> list[Cell]:
    """The starting frame of the eligible countries, or with no countries that of the world."""
    if countries:
        eligible = {code: row.population for code, row in countries.items() if row.eligible}
        cells = cldr.starting_frame(eligible, languages)
        return [Cell(country, tag, people) for (country, tag), people in cells.items()]
    world = {code: territory.population for code, territory in cldr.territories().items()}
    speakers: Counter[str] = Counter()
    for (_, tag), people in cldr.starting_frame(world, languages).items():
        speakers[tag] += people
    return [Cell(NO_COUNTRY, tag, people) for tag, people in sorted(speakers.items())]
