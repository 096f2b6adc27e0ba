"""Populations and shares by country, as their publishers hand them out."""

import re
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Generic, TypeVar

import polars as pl

from panels.method import names
from panels.method.cldr import territories
from panels.method.faults import BadInput, Fault, Phrase, Unreadable
from panels.method.spelling import key
from panels.method.tables import (
    ROW,
    Column,
    Source,
    check_table,
    parsers,
    preview_table,
    read_table,
)
from panels.method.vocabulary import N_

YEAR = re.compile(r"((?:19|20|21)\d\d)(?: \[YR\1\])?")
WORLD_BANK_HEADER = "Indicator Name"
UN_WORLD = "900"
CHANNEL_ISLANDS = "CHI"
CHANNEL_TERRITORIES = ("GG", "JE")
CODE = Column("code", aliases=("country code", "iso3", "iso2", "iso code", "ülke kodu"))
NAME = Column("name", aliases=("country name", "country", "ülke"))
POPULATION = Column("value", aliases=("population", "nüfus"))
SHARE = Column("value", aliases=("share", "eligible share", "percent", "percentage", "oran"))
NO_VALUE = {"..": ""}  # the World Bank's DataBank

Number = TypeVar("Number", int, float)


@dataclass(frozen=True)
class ByTerritory(Generic[Number]):
    values: dict[str, Number]
    year: int | None  # None for a plain table
    years: tuple[int, ...]  # those that the file has values for
    skipped: tuple[str, ...]  # the names of regions, income groups and other aggregates
    empty: tuple[str, ...]  # territories that are listed without a value
    derived: tuple[str, ...]  # Guernsey and Jersey, where the file joins them


def read_populations(source: Source | Path, year: int | None = None) -> ByTerritory[int]:
    """People by territory. The Channel Islands are divided as their CLDR populations are."""
    layout = _layout(source, POPULATION, year)
    parser = parsers.decimal(0, 10**8) if layout.in_thousands else parsers.whole_number()
    found = _read(source, layout, parser)
    unit = 1000 if layout.in_thousands else 1
    people = {code: round(value * unit) for code, value in found.values.items()}
    if found.derived:
        guernsey, jersey = (territories()[code].population for code in CHANNEL_TERRITORIES)
        people["GG"] = people["GG"] * guernsey // (guernsey + jersey)
        people["JE"] -= people["GG"]
    return ByTerritory(people, found.year, found.years, found.skipped, found.empty, found.derived)


def read_shares(source: Source | Path, year: int | None = None) -> ByTerritory[float]:
    """Fractions from 0 to 1, such as of people online. Both Channel Islands get the same one."""
    layout = _layout(source, SHARE, year)
    if not layout.in_percent:
        return _read(source, layout, parsers.decimal(0, 1))
    found = _read(source, layout, parsers.decimal(0, 100))
    return replace(found, values={code: value / 100 for code, value in found.values.items()})


@dataclass(frozen=True)
class _Layout:
    headers: dict[str, str | None]
    year: int | None = None
    years: tuple[int, ...] = ()
    in_thousands: bool = False
    in_percent: bool = False


def _layout(source: Source | Path, value: Column, year: int | None) -> _Layout:
    preview = preview_table(source, (CODE, NAME, value))
    headers = {
        "code": preview.mapping.get("code"),
        "name": preview.mapping.get("name", None if "code" in preview.mapping else "country"),
    }
    by_year = {int(found[1]): found[0] for found in map(YEAR.fullmatch, preview.headers) if found}
    if "value" in preview.mapping or not by_year:
        header = preview.mapping.get("value", value.aliases[0])
        cells = preview.distinct.get(header, [])
        percent = ("%" in header or "percent" in key(header)) and "%" not in "".join(cells)
        return _Layout(headers | {"value": header}, in_percent=percent)
    columns = [CODE, NAME, *(Column(header) for header in by_year.values())]
    blanks = dict.fromkeys(by_year.values(), NO_VALUE)
    rows = read_table(source, columns, mapping=headers, values=blanks)
    counts = {year: count for year in by_year if (count := rows[by_year[year]].count())}
    if not counts:
        raise BadInput(Fault(source.name, N_("No year has any values. Download the file again.")))
    year = _newest_filled(counts) if year is None else year
    if year not in counts:
        remedy = N_("There are no values for this year. These years have values: %(years)s.")
        years = f"{min(counts)}–{max(counts)}"
        raise BadInput(Fault(source.name, Phrase(remedy, years=years), column=str(year)))
    codes, values = rows["code"], rows[by_year[year]]
    # The UN's numeric codes go with thousands: its files list the world, or fractions of people.
    thousands = (codes == UN_WORLD).any() or (
        codes.str.contains(r"^\d+$").any() and values.str.contains(r"\d{4}[.,]\d*[1-9]").any()
    )
    above_one = values.str.contains(r"^([2-9]|1\d|1[.,]0*[1-9])").any()
    percent = (above_one or WORLD_BANK_HEADER in preview.headers) and not values.str.contains(
        "%"
    ).any()
    return _Layout(headers | {"value": by_year[year]}, year, (*sorted(counts),), thousands, percent)


def _newest_filled(counts: dict[int, int]) -> int:
    """Passes over projections, and over a year that only the first few countries have reported."""
    this_year = datetime.now(UTC).year
    filled = [year for year, count in counts.items() if count > max(counts.values()) / 2]
    past = [year for year in filled if year <= this_year]
    return max(past) if past else min(filled)


def _read(source: Source | Path, layout: _Layout, parser: parsers.Parser) -> ByTerritory[float]:
    # A code settles what a name cannot: the UN's "Micronesia" is a region.
    coded = layout.headers["code"] is not None
    published = coded and layout.year is not None
    place = parsers.each(pl.String(), _published_place) if published else parsers.COUNTRY
    columns = (Column("place", place, required=True, unique=True), NAME, Column("value", parser))
    mapping = layout.headers | {"place": layout.headers["code" if coded else "name"]}
    table = check_table(source, columns, mapping=mapping, values={"value": NO_VALUE})
    rows = table.accepted().drop(ROW).rows()
    values = {code: value for code, _, value in rows if code in territories()}
    joined = [value for code, _, value in rows if code == CHANNEL_ISLANDS and value is not None]
    derived = (
        CHANNEL_TERRITORIES if joined and values.keys().isdisjoint(CHANNEL_TERRITORIES) else ()
    )
    values |= dict(zip(derived, joined * len(derived), strict=True))
    placed = {*values, *([CHANNEL_ISLANDS] if derived else [])}
    return ByTerritory(
        values={code: value for code, value in sorted(values.items()) if value is not None},
        year=layout.year,
        years=layout.years,
        skipped=tuple(name or code for code, name, _ in rows if code not in placed),
        empty=tuple(sorted(code for code, value in values.items() if value is None)),
        derived=derived,
    )


def _published_place(code: str) -> str:
    """A territory's alpha-2 code, or the publisher's own code for an aggregate."""
    if not re.fullmatch(r"[^\W_]{2,3}|\d{1,4}", code):
        raise Unreadable(N_("Give a country code, such as TR, TUR or 792."))
    return names.country_by_code(code) or code.upper()
