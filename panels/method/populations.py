"""Populations and shares by country, as their publishers hand them out.

A file has a column for each year, a row for each year, or one value for each country.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from enum import StrEnum
from pathlib import Path
from typing import Generic, TypeVar

import polars as pl

from panels.method import names
from panels.method.cldr import territories
from panels.tables import parsers
from panels.tables.columns import Column, HeaderMapping
from panels.tables.faults import N_, BadInput, Fault, Phrase, Unreadable
from panels.tables.grid import SheetNeeded
from panels.tables.preview import Preview, preview_table
from panels.tables.reading import Table, ValueMapping, check_table, read_table
from panels.tables.source import Source
from panels.tables.spelling import key


def _year_in(text: str) -> int:
    if found := re.search(r"(?<!\d)\d{4}(?!\d)", text):
        return int(found[0])
    raise Unreadable(N_("Give a year, such as 2024."))


CODE = Column(
    "code",
    aliases=(
        *("country code", "location code", "locid", "iso3", "iso3 code", "iso2", "iso2 code"),
        *("iso code", "geo", "ülke kodu"),
    ),
)
COUNTRY = Column(
    "country",
    names.COUNTRY,
    aliases=(
        *("name", "country name", "country or area", "region, subregion, country or area"),
        *("location", "place", "entity", "ülke"),
    ),
)
YEAR = Column("year", parsers.each(pl.Int64(), _year_in), aliases=("time", "time period", "yıl"))
POPULATION = Column(
    "population",
    aliases=(
        *("total population, as of 1 July (thousands)", "poptotal", "tpopulation1july"),
        *("population (thousands)", "total population", "value", "obs value", "nüfus"),
    ),
)
SHARE = Column(
    "share", aliases=("eligible share", "percent", "percentage", "value", "obs value", "oran")
)
VARIANT = Column("variant")

YEAR_HEADER = re.compile(r"((?:19|20|21)\d\d)(?: \[YR\1\]| population)?", re.IGNORECASE)
THOUSANDS_HEADER = re.compile("thousand|poptotal|tpopulation")
NO_VALUE = dict.fromkeys(["..", "...", "…", ":"], "")  # the World Bank's, the UN's and Eurostat's
WORLD_BANK_HEADER = "Indicator Name"
UN_WORLD = "900"
UN_MAIN_VARIANTS = ("Estimates", "Medium")
CHANNEL_ISLANDS = "CHI"
CHANNEL_TERRITORIES = ("GG", "JE")

Number = TypeVar("Number", int, float)


class Unit(StrEnum):
    PEOPLE = "people"
    THOUSANDS = "thousands"
    MILLIONS = "millions"


PEOPLE_IN = {Unit.PEOPLE: 1, Unit.THOUSANDS: 10**3, Unit.MILLIONS: 10**6}


@dataclass(frozen=True)
class ByTerritory(Generic[Number]):
    values: dict[str, Number]
    year: int | None  # None where the values are not of one year
    years: tuple[int, ...]  # those that the file has values for
    skipped: tuple[str, ...]  # the names of regions, income groups and other aggregates
    empty: tuple[str, ...]  # territories that are listed without a value
    derived: tuple[str, ...]  # Guernsey and Jersey, where the file joins them
    unit: Unit = Unit.PEOPLE  # in which a file of populations was read


def read_populations(
    source: Source | Path,
    year: int | None = None,
    unit: Unit | None = None,
    *,
    mapping: HeaderMapping | None = None,
    values: ValueMapping | None = None,
) -> ByTerritory[int]:
    """People by territory. The Channel Islands are divided as their CLDR populations are."""
    file = _File(source, POPULATION, year, mapping or {}, values or {})
    unit = unit or (Unit.THOUSANDS if file.counts_thousands() else Unit.PEOPLE)
    found = file.read(parsers.whole_number() if unit == Unit.PEOPLE else parsers.decimal(0, 10**12))
    people = {code: round(value * PEOPLE_IN[unit]) for code, value in found.values.items()}
    if found.derived:
        guernsey, jersey = (territories()[code].population for code in CHANNEL_TERRITORIES)
        people["GG"] = people["GG"] * guernsey // (guernsey + jersey)
        people["JE"] -= people["GG"]
    return ByTerritory(
        people, found.year, found.years, found.skipped, found.empty, found.derived, unit
    )


def read_shares(
    source: Source | Path,
    year: int | None = None,
    *,
    mapping: HeaderMapping | None = None,
    values: ValueMapping | None = None,
) -> ByTerritory[float]:
    """Fractions from 0 to 1, such as of people online. Both Channel Islands get the same one."""
    file = _File(source, SHARE, year, mapping or {}, values or {})
    if not file.counts_percent():
        return file.read(parsers.decimal(0, 1))
    found = file.read(parsers.decimal(0, 100))
    return replace(found, values={code: value / 100 for code, value in found.values.items()})


def preview_file(source: Source, measure: Column, year: int | None) -> Preview:
    """Where each year has a column, it names the one that would be read."""
    try:
        file = _File(source, measure, year, {}, {})
    except BadInput:  # which the person can mend by choosing columns
        return _preview(source, measure)
    return replace(file.preview, mapping=file.preview.mapping | {measure.name: file.header})


def _preview(source: Source, measure: Column) -> Preview:
    """Publishers put the data on the first sheet, and projections and notes after it."""
    columns = (CODE, COUNTRY, YEAR, measure, VARIANT)
    try:
        return preview_table(source, columns)
    except SheetNeeded as several:
        return preview_table(replace(source, sheet=several.sheets[0]), columns)


class _File:
    """Finds a file's columns and its year from the cells as text, before any number is read."""

    def __init__(
        self,
        source: Source | Path,
        measure: Column,
        year: int | None,
        mapping: HeaderMapping,
        values: ValueMapping,
    ) -> None:
        source = Source.at(source) if isinstance(source, Path) else source
        self.preview = _preview(source, measure)
        self.source = replace(source, sheet=self.preview.sheet)
        chosen = {**self.preview.mapping, **mapping}
        self.headers = {one.name: chosen.get(one.name) for one in (CODE, COUNTRY, YEAR, VARIANT)}
        if not self.headers["code"]:
            self.headers["country"] = self.headers["country"] or COUNTRY.name
        self.meanings = {**values, "value": {**NO_VALUE, **values.get(measure.name, {})}}
        self.year: int | None = None
        self.years: tuple[int, ...] = ()

        header = chosen.get(measure.name)
        candidates = [header] if header else self.preview.headers
        dated = {
            int(found[1]): found[0] for found in map(YEAR_HEADER.fullmatch, candidates) if found
        }
        if dated:
            self.headers["year"] = None
            rows = self._texts({column: column for column in dated.values()})
            counts = {one: rows[column].count() for one, column in dated.items()}
            self._choose_year(None if header else year, counts)
        self.header = dated[self.year] if self.year else header or measure.name
        self.texts = self._texts({"value": self.header})
        # A table with one row for each country may give each its own year, such as its census's.
        rows = self.texts.drop_nulls("year")
        repeats = rows.select("code", "country").is_duplicated().any()
        if rows.height and (year or repeats or rows["year"].n_unique() == 1):
            self._choose_year(year, dict(rows.group_by("year").agg(pl.count("value")).rows()))

    def counts_thousands(self) -> bool:
        """The UN's numeric codes go with thousands: its files list the world, or part-people."""
        codes, values = self.texts["code"], self.texts["value"]
        fractions = values.str.contains(r"\d{4}[.,]\d*[1-9]|[.,]\d?[1-9]$").any()
        is_un = (codes == UN_WORLD).any() or (codes.str.contains(r"^\d+$").any() and fractions)
        return bool(is_un or THOUSANDS_HEADER.search(key(self.header)))

    def counts_percent(self) -> bool:
        values = self.texts["value"]
        if values.str.contains("%").any():
            return False  # each says so itself
        above_one = values.str.contains(r"^([2-9]|1\d|1[.,]0*[1-9])").any()
        published = self.year and (above_one or WORLD_BANK_HEADER in self.preview.headers)
        return bool(published or "%" in self.header or "percent" in key(self.header))

    def read(self, parser: parsers.Parser) -> ByTerritory[float]:
        table = check_table(
            self.source,
            (*self._columns(), Column("value", parser)),
            mapping=self.headers | {"value": self.header},
            values=self.meanings,
        )
        if self.headers["year"] and self.year:
            table.rows = table.rows.filter(pl.col("year") == self.year)
        if (main := table.rows.filter(pl.col("variant").is_in(UN_MAIN_VARIANTS))).height:
            table.rows = main
        self._add_places(table)
        rows = table.accepted().select("place", "code", "country", "value").rows()
        values = {place: value for place, _, _, value in rows if place}
        joined = [value for _, code, _, value in rows if code == CHANNEL_ISLANDS and value]
        is_joined = joined and values.keys().isdisjoint(CHANNEL_TERRITORIES)
        derived = CHANNEL_TERRITORIES if is_joined else ()
        values |= dict(zip(derived, joined * len(derived), strict=False))
        return ByTerritory(
            values={code: value for code, value in sorted(values.items()) if value is not None},
            year=self.year,
            years=self.years,
            skipped=tuple(
                name or code
                for place, code, name, value in rows
                if not place and (code or value) and not (derived and code == CHANNEL_ISLANDS)
            ),
            empty=tuple(sorted(code for code, value in values.items() if value is None)),
            derived=derived,
        )

    @property
    def _has_aggregates(self) -> bool:
        """A publisher's table, unlike a plain one, has codes and years."""
        return bool(self.headers["code"] and self.year)

    def _columns(self) -> list[Column]:
        """In a plain table, the column that says where must name a country in each row."""
        places = [CODE, Column(COUNTRY.name)]
        if not self._has_aggregates:
            at = 0 if self.headers["code"] else 1
            places[at] = replace(places[at], parser=names.COUNTRY, required=True)
        return [*places, YEAR, VARIANT]

    def _texts(self, headers: Mapping[str, str]) -> pl.DataFrame:
        columns = [CODE, Column(COUNTRY.name), YEAR, VARIANT, *map(Column, headers)]
        blanks = dict.fromkeys(headers, self.meanings["value"])
        mapping = {**self.headers, **headers}
        return read_table(self.source, columns, mapping=mapping, values=self.meanings | blanks)

    def _choose_year(self, year: int | None, counts: dict[int, int]) -> None:
        counts = {one: count for one, count in counts.items() if count}
        if not counts:
            remedy = N_("No year has any values. Download the file again.")
            raise BadInput(Fault(self.source.name, remedy))
        self.year, self.years = year or _newest_filled(counts), (*sorted(counts),)
        if self.year not in counts:
            remedy = N_("There are no values for this year. These years have values: %(years)s.")
            years = f"{min(counts)}–{max(counts)}"
            raise BadInput(Fault(self.source.name, Phrase(remedy, years=years), column=str(year)))

    def _add_places(self, table: Table) -> None:
        """Each row's territory, or null for an aggregate or a note."""
        by = "code" if self.headers["code"] else "country"
        places = table.rows[by].cast(pl.String).to_list()
        if self._has_aggregates:
            places = _territories(table.rows.select("code", "country").rows())
            nameless = pl.all_horizontal(pl.col("code", "country").is_null())
            unplaced = nameless & pl.col("value").is_not_null()
            table.refuse(unplaced, by, N_("This cell is empty. Fill it in."))
        table.rows = table.rows.with_columns(place=pl.Series(places, dtype=pl.String))
        table.headers = {**table.headers, "place": table.headers.get(by, by)}
        table.refuse_repeats("place")


def _territories(rows: list[tuple[str | None, str | None]]) -> list[str | None]:
    """A code settles what a name cannot: the UN's "Micronesia" is a region, with a number.

    A publisher's own letters, or none, do not hide a country that the file has nowhere else.
    """
    coded = {code: names.country_by_code(code) for code, _ in rows if code}
    taken = set(coded.values())

    def territory(code: str, name: str) -> str | None:
        if coded.get(code) or code.isdecimal():
            return coded[code]
        called = names.countries_called(name)
        return min(called) if len(called) == 1 and called.isdisjoint(taken) else None

    return [territory(code or "", name or "") for code, name in rows]


def _newest_filled(counts: dict[int, int]) -> int:
    """Passes over projections, and over a year that only the first few countries have reported."""
    this_year = datetime.now(UTC).year
    filled = [year for year, count in counts.items() if count > max(counts.values()) / 2]
    past = [year for year in filled if year <= this_year]
    return max(past) if past else min(filled)
