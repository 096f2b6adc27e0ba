"""Files that fill the registry and the frame."""

from abc import abstractmethod
from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from django.contrib.humanize.templatetags.humanize import intcomma
from django.db import models
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from panels.audits.design import drafts
from panels.audits.design.bases.imports import DesignImport
from panels.core.codes import meaning
from panels.core.imports.base import Report
from panels.core.names import alphabetical, country_name, some_names
from panels.countries import frame
from panels.countries.models import Cell, Country
from panels.countries.registry import all_territories
from panels.method import populations
from panels.method.cldr import territories
from panels.method.country_lists import read_country_list
from panels.method.study_format.registries import (
    CELL_PEOPLE,
    COUNTRY_COLUMNS,
    LANGUAGE_COLUMNS,
    read_frame,
)
from panels.method.vocabulary import Eligibility
from panels.tables.columns import Column
from panels.tables.faults import N_, BadInput, Fault
from panels.tables.preview import Preview
from panels.tables.reading import check_table

NO_COUNTRIES = N_("This names no country. Check that it is the right file.")
NOT_WHOLE = N_(
    "Read in people, this has numbers that are not whole."
    " Check the unit: does the file count people, thousands or millions?"
)
MOST_OFF_CLDR = 10  # times, either way
MOST_BELOW_CLDR_IF_ELIGIBLE = 200  # An eligible population can be a small part of the whole.
FEW_PEOPLE = 10_000  # Counts of research stations and islets differ wildly.
UNITS = {
    populations.Unit.PEOPLE: gettext_lazy("people"),
    populations.Unit.THOUSANDS: gettext_lazy("thousands"),
    populations.Unit.MILLIONS: gettext_lazy("millions"),
}


class Measure(models.TextChoices):
    POPULATION = "population", gettext_lazy("Populations")
    SHARE = "share", gettext_lazy("Eligible shares, such as of people who use the internet")


class RegistryImport(DesignImport):
    model = Country
    route = "countries:registry"

    @abstractmethod
    def change(self, countries: dict[str, Country]) -> Report:
        """Change the records as the file says, without saving them."""

    def plan(self) -> Report:
        countries = all_territories(self.audit)
        before = {code: _values(country) for code, country in countries.items()}
        report = self.change(countries)
        self.changed = [c for code, c in countries.items() if _values(c) != before[code]]
        if faults := drafts.faults_of(self.changed):
            raise BadInput(Fault(self.source.name, fault) for fault in faults)
        eligible = [country.population for country in countries.values() if country.eligible]
        outcome = _("Eligible countries: %(count)s, with %(people)s people.") % {
            "count": len(eligible),
            "people": intcomma(sum(eligible)),
        }
        return Report(f"{report.summary} {outcome}", report.lists)

    def store(self) -> None:
        drafts.store_all(self.changed, actor=self.actor)

    def require_countries(self, found: Collection[Any]) -> None:
        if not found:
            raise BadInput(Fault(self.source.name, NO_COUNTRIES))

    def require_plausible(
        self, people: Mapping[str, int], unit: str, most_below: int = MOST_OFF_CLDR
    ) -> None:
        """A number far from CLDR's is in another unit, or from another column."""
        known = {code: territory.population for code, territory in territories().items()}
        off = [
            code
            for code, count in people.items()
            if max(count, known[code]) >= FEW_PEOPLE
            and not known[code] / most_below <= count <= known[code] * MOST_OFF_CLDR
        ]
        if off:
            remedy = _(
                "Read in %(unit)s, this gives %(country)s a population of %(found)s, where CLDR has"
                " %(known)s. Check the unit: does the file count people, thousands or millions?"
            ) % {
                "unit": UNITS[populations.Unit(unit)],
                "country": country_name(off[0]),
                "found": intcomma(people[off[0]]),
                "known": intcomma(known[off[0]]),
            }
            raise BadInput(Fault(self.source.name, remedy, repeats=len(off) - 1))

    def source_named(self, year: int | None = None) -> str:
        name = self.options.get("source") or self.source.name
        return f"{name}, {year}" if year else name


class VendorListImport(RegistryImport):
    def change(self, countries: dict[str, Country]) -> Report:
        listed = read_country_list(self.source.text(), self.source.name)
        self.require_countries(listed)
        status = Eligibility(self.options["status"])
        rest = countries.keys() - listed
        for code in listed:
            countries[code].set_status(status.value)
        heading = _("Not in the list, and left as they are")
        if self.options["rest_outside"]:
            heading = _("Not in the list, and set to CE-1 Outside native reach")
            for code in rest:
                countries[code].set_status(Eligibility.OUTSIDE_REACH.value)
        summary = _("Countries set to %(status)s: %(count)s.")
        return Report(
            summary % {"status": meaning(status), "count": len(listed)},
            {_("In the list"): _names(listed), heading: _names(rest)},
        )


class PopulationImport(RegistryImport):
    columns = (
        *(populations.CODE, populations.COUNTRY, populations.YEAR),
        *(populations.POPULATION, populations.SHARE),
    )

    @property
    def is_share(self) -> bool:
        return bool(self.options["measure"] == Measure.SHARE)

    def preview(self) -> Preview:
        measure = populations.SHARE if self.is_share else populations.POPULATION
        found = populations.preview_file(self.source, measure, self.options.get("year"))
        # Beside a column of codes the names need no meanings, and many are of regions.
        return replace(found, distinct={}) if "code" in found.mapping else found

    def change(self, countries: dict[str, Country]) -> Report:
        found = self._read()
        self.require_countries(found.values)
        source = self.source_named(found.year)
        lacking = [country for code, country in countries.items() if code not in found.values]
        if self.is_share:
            summary = _("Territories with a share in “%(source)s”: %(count)s.")
            heading = self._share_for(lacking, source, any(c.eligible for c in countries.values()))
        else:
            self.require_plausible(found.values, found.unit)
            summary = _("Territories in “%(source)s”: %(count)s, with %(people)s people.")
            heading = _("Not in the file: these keep their population")
        for code, value in found.values.items():
            country = countries[code]
            (country.set_share if self.is_share else country.set_whole_population)(value, source)
        people = intcomma(sum(found.values.values()))
        return Report(
            summary % {"source": source, "count": len(found.values), "people": people},
            {
                _("Skipped: regions and other aggregates"): list(found.skipped),
                heading: _names(country.code for country in lacking),
                _("Taken from the file's one row for the Channel Islands"): _names(found.derived),
            },
        )

    def _read(self) -> populations.ByTerritory[Any]:
        year, unit = self.options.get("year"), self.options.get("unit")
        if self.is_share:
            return populations.read_shares(self.source, year, **self.layout)
        read = partial(populations.read_populations, self.source, year, **self.layout)
        try:
            return read(unit)
        except BadInput as refusal:
            try:
                read(populations.Unit.THOUSANDS)  # which differs only in allowing decimals
            except BadInput:
                raise refusal from None
            raise BadInput([Fault(self.source.name, NOT_WHOLE), *refusal.faults]) from None

    def _share_for(self, lacking: list[Country], source: str, any_eligible: bool) -> str:
        """Counting them in full would weigh them above their neighbours. Returns what was done."""
        if (share := self.options.get("missing_share")) is not None:
            for country in lacking:
                country.set_share(share, _("Chosen for territories that a file lacks"))
            return _("Not in the file: these get the share that you chose")
        unshared = [country for country in lacking if country.share is None]
        if needed := [one.code for one in unshared if one.eligible or not any_eligible]:
            remedy = _("Choose a share for the territories that this file lacks: %(names)s.")
            names = some_names(needed, country_name)
            raise BadInput(Fault(self.source.name, remedy % {"names": names}))
        for country in unshared:
            # A source without a share makes the freeze ask, should the country become eligible.
            country.set_share(None, source)
        return _("Not in the file: these keep their share, or are not eligible")


class RegistryTableImport(RegistryImport):
    columns = COUNTRY_COLUMNS

    def change(self, countries: dict[str, Country]) -> Report:
        table = check_table(self.source, (*self.columns, Column("residents")), **self.layout)
        rows = table.accepted().select("country", "status", "population", "frequency").rows()
        self.require_countries(rows)
        # Only an export has this column, and it must come back whatever was typed by hand.
        if "residents" not in table.headers:
            given = {code: people for code, _status, people, _class in rows if people is not None}
            self.require_plausible(given, populations.Unit.PEOPLE, MOST_BELOW_CLDR_IF_ELIGIBLE)
        for code, status, people, frequency in rows:
            country = countries[code]
            country.set_status(status)
            country.frequency = frequency or country.frequency
            if people not in (None, country.population):
                country.set_eligible_population(people, self.source_named())
        lacking = countries.keys() - {code for code, *_others in rows}
        return Report(
            _("Territories in this table: %(count)s.") % {"count": len(rows)},
            {_("Not in the table, and left as they are"): _names(lacking)},
        )


class FrameImport(DesignImport):
    model = Cell
    route = "countries:frame"
    columns = (COUNTRY_COLUMNS[0], LANGUAGE_COLUMNS[0], CELL_PEOPLE)

    def plan(self) -> Report:
        people = dict(self.audit.country_set.values_list("code", "population"))
        tags = set(self.audit.language_set.values_list("tag", flat=True))
        cells = read_frame(self.source, people, tags, **self.layout)
        self.cells = [cell for cell in cells if cell.population]
        if not self.cells:
            raise BadInput(Fault(self.source.name, NO_COUNTRIES))
        gaps = frame.frame_gaps(self.audit, self.cells)
        summary = _("The whole frame is replaced. Cells: %(count)s, with %(people)s people.")
        total = intcomma(sum(cell.population for cell in self.cells))
        return Report(
            summary % {"count": len(self.cells), "people": total},
            {
                _("Countries left with no cell"): gaps["countries"],
                _("Languages left with no people"): gaps["languages"],
            },
        )

    def store(self) -> None:
        frame.import_frame(self.audit, self.cells, actor=self.actor)


def _values(country: Country) -> list[Any]:
    return [getattr(country, field.attname) for field in Country._meta.concrete_fields]


def _names(codes: Iterable[str]) -> list[str]:
    return sorted(map(country_name, codes), key=alphabetical)
