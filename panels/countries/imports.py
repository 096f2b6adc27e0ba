"""Files that fill the registry and the frame."""

from abc import abstractmethod
from collections.abc import Collection, Iterable
from typing import Any

from django.contrib.humanize.templatetags.humanize import intcomma
from django.db import models
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from panels.audits.design import drafts
from panels.audits.design.bases.imports import DesignImport
from panels.core.codes import meaning
from panels.core.imports.base import Report
from panels.core.names import alphabetical, country_name
from panels.countries import frame
from panels.countries.models import Cell, Country
from panels.countries.registry import all_territories
from panels.method import populations
from panels.method.country_lists import read_country_list
from panels.method.faults import BadInput, Fault
from panels.method.study_format.registries import (
    CELL_PEOPLE,
    COUNTRY_COLUMNS,
    LANGUAGE_COLUMNS,
    read_frame,
)
from panels.method.tables import read_table
from panels.method.vocabulary import N_, Eligibility, FrameSource

NO_COUNTRIES = N_("This names no country. Check that it is the right file.")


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
    def change(self, countries: dict[str, Country]) -> Report:
        is_share = self.options["measure"] == Measure.SHARE
        read = populations.read_shares if is_share else populations.read_populations
        found: populations.ByTerritory[Any] = read(self.source, self.options.get("year"))
        self.require_countries(found.values)
        source = self.source_named(found.year)
        for code, value in found.values.items():
            country = countries[code]
            (country.set_share if is_share else country.set_whole_population)(value, source)
        if is_share:
            summary = _("Territories with a share in “%(source)s”: %(count)s.")
            lacking = _("Not in the file: these keep their share, or count in full")
        else:
            summary = _("Territories in “%(source)s”: %(count)s, with %(people)s people.")
            lacking = _("Not in the file: these keep their population")
        people = intcomma(sum(found.values.values()))
        return Report(
            summary % {"source": source, "count": len(found.values), "people": people},
            {
                _("Skipped: regions and other aggregates"): list(found.skipped),
                lacking: _names(countries.keys() - found.values.keys()),
                _("Taken from the file's one row for the Channel Islands"): _names(found.derived),
            },
        )


class RegistryTableImport(RegistryImport):
    columns = COUNTRY_COLUMNS

    def change(self, countries: dict[str, Country]) -> Report:
        table = read_table(self.source, self.columns, **self.layout)
        rows = table.select("country", "status", "population", "frequency").rows()
        self.require_countries(rows)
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
        frame.replace_frame(self.audit, self.cells, FrameSource.SUPPLIED, actor=self.actor)


def _values(country: Country) -> list[Any]:
    return [getattr(country, field.attname) for field in Country._meta.concrete_fields]


def _names(codes: Iterable[str]) -> list[str]:
    return sorted(map(country_name, codes), key=alphabetical)
