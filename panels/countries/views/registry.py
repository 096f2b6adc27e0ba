"""The registry's pages."""

from typing import Any

from django.forms import Field
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from panels.audits.design.bases.imports import DesignImportView, PasteForm
from panels.audits.design.bases.pages import DesignAction, Part
from panels.core.codes import meaning
from panels.core.models import Job
from panels.countries import forms, imports, registry
from panels.countries.models import Country
from panels.countries.world_map import Mark, world_map
from panels.method import populations
from panels.method.country_lists import read_country_list
from panels.method.vocabulary import Eligibility

COUNTRIES = Part(
    model=Country, form=forms.CountryForm, route="countries:registry", save=registry.save_country
)


class Registry(DesignAction):
    template_name = "countries/registry.html"
    title = _("Country Eligibility Registry")
    explanation = _("Where the product can be used, and by how many people.")
    following = "languages:registry"

    def get_form(self, form_class: Any = None) -> forms.CountriesForm:
        return forms.CountriesForm(self.audit.country_set.all(), **self.get_form_kwargs())

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        countries = list(self.audit.country_set.all())
        filters = forms.RegistryFilter(self.request.GET)
        marks = {c.code: Mark(c.status, f"{c}: {c.get_status_display()}") for c in countries}
        totals = [
            {"code": status.value, "name": meaning(status)}
            | _total([country for country in countries if country.status == status])
            for status in Eligibility
        ]
        # Rows cite their sources by number, like footnotes.
        cited = {name for c in countries for name in (c.source, c.share_source) if name}
        sources = {name: number for number, name in enumerate(sorted(cited), 1)}
        shown = filters.narrow(countries)
        return super().get_context_data(
            filters=filters,
            rows=[(c, sources.get(c.source), sources.get(c.share_source)) for c in shown],
            sources=sources,
            eligible=_total([country for country in countries if country.eligible]),
            totals=totals,
            map=world_map(marks),
            **kwargs,
        )

    def perform(self, form: forms.CountriesForm) -> str:
        chosen = form.cleaned_data["chosen"]
        registry.edit_countries(self.audit, chosen, form.changes, actor=self.actor)
        return self.request.get_full_path()


def _total(countries: list[Country]) -> dict[str, Any]:
    return {"count": len(countries), "people": sum(country.population for country in countries)}


class PasteVendorList(DesignImportView):
    kind = imports.VendorListImport
    form_class = forms.VendorListForm
    title = _("Paste the supported countries")
    explanation = _("Copy the vendor's list as it is: names in English or Turkish, or ISO codes.")

    def perform(self, form: Any) -> str | Job:
        # A bad name is refused here, where the text is still in its box to be mended.
        read_country_list(form.data.get("text", ""), gettext("Pasted text"))
        return super().perform(form)


class ImportPopulations(DesignImportView):
    kind = imports.PopulationImport
    form_class = forms.PopulationForm
    title = _("Import populations or shares")
    explanation = _(
        "A World Bank or UN table as downloaded, or your own with the columns country and"
        " population, or country and share."
    )

    @property
    def is_share(self) -> bool:
        return bool(self.upload and self.upload.options["measure"] == imports.Measure.SHARE)

    def get_form(self, form_class: Any = None) -> Any:
        form = super().get_form(form_class)
        if self.preview:  # Only the chosen measure needs a column.
            other = populations.POPULATION if self.is_share else populations.SHARE
            form.columns = [column for column in form.columns if column is not other]
            del form.fields[other.name]
        return form

    def option_fields(self) -> dict[str, Field]:
        if self.is_share:
            return {"missing_share": forms.missing_share_field()}
        return {"unit": forms.unit_field()}


class ImportRegistry(DesignImportView):
    kind = imports.RegistryTableImport
    form_class = PasteForm
    title = _("Import a registry table")
    explanation = _(
        "A table with the columns country and status, and optionally population and frequency."
    )
