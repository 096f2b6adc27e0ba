from collections.abc import Iterable
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from panels.audits.choices import country_choices, language_choices
from panels.audits.design.bases.forms import UNCHANGED, BulkForm
from panels.audits.design.bases.imports import PasteForm
from panels.audits.models import Audit
from panels.audits.models.audit import SHARE
from panels.core.codes import choices
from panels.core.forms import RecordForm, RevisionForm, offer, optional_choice
from panels.core.imports.forms import UploadForm
from panels.core.names import alphabetical
from panels.countries.imports import UNITS, Measure
from panels.countries.models import Country
from panels.method.vocabulary import Eligibility, Frequency
from panels.tables.spelling import key

LONGEST_SOURCE = 200
STATUS_HINT = _(
    "CE-4 and CE-5 countries enter the population score. CE-3 countries are only watched by"
    " sentinels. The others are listed on the card and not observed. CE-5 shows as CE-4 until"
    " the sample earns it."
)


class CountryForm(RecordForm[Country]):
    class Meta:
        model = Country
        fields = ["status", "frequency", "population", "source"]
        help_texts = {
            "status": STATUS_HINT,
            "frequency": _("How often the Country Sentinel Panel visits it, if it is eligible."),
            "population": _("The people who could use the product. Changing it drops any share."),
        }


class RegistryFilter(forms.Form):
    search = forms.CharField(label=_("Name or code"), required=False)
    show = optional_choice(_("Status"), choices(Eligibility))

    def narrow(self, countries: Iterable[Country]) -> list[Country]:
        self.is_valid()
        wanted, status = key(self.cleaned_data.get("search", "")), self.cleaned_data.get("show")
        return [
            country
            for country in sorted(countries, key=alphabetical)
            if (wanted in key(str(country)) or wanted == key(country.code))
            and status in (None, "", country.status)
        ]


class CountriesForm(BulkForm):
    status = optional_choice(_("New status"), choices(Eligibility), UNCHANGED)
    frequency = optional_choice(_("New frequency class"), choices(Frequency), UNCHANGED)
    whole_population = forms.BooleanField(label=_("Drop the eligible share"), required=False)


class VendorListForm(PasteForm):
    status = forms.ChoiceField(
        label=_("Status of the listed countries"),
        help_text=STATUS_HINT,
        choices=choices(Eligibility),
        initial=Eligibility.POPULATION.value,
    )
    rest_outside = forms.BooleanField(
        label=_("Set all other territories to CE-1 Outside native reach"),
        required=False,
        initial=True,
    )


class PopulationForm(UploadForm):
    measure = forms.ChoiceField(
        label=_("What the file holds"),
        help_text=_("A share applies once, to the whole population. Import them in either order."),
        choices=Measure.choices,
        initial=Measure.POPULATION.value,
        widget=forms.RadioSelect,
    )
    year = forms.IntegerField(
        label=_("Year"),
        help_text=_("Leave it empty for the latest year that most countries have."),
        required=False,
    )
    source = forms.CharField(
        label=_("Name of the source"),
        help_text=_("Such as “World Bank”. Without one, the file's name is recorded."),
        max_length=LONGEST_SOURCE,
        required=False,
    )


def unit_field() -> forms.Field:
    return optional_choice(_("The file counts in"), UNITS.items(), _("Tell from the file"))


def missing_share_field() -> forms.Field:
    return forms.FloatField(
        label=_("Share for territories that the file lacks"),
        help_text=_(
            "0.6 is 60%, and 1 counts them in full. It replaces any share that they have."
            " You need one only if the preview asks for it."
        ),
        validators=SHARE,
        required=False,
    )


class CellForm(RevisionForm):
    country = forms.ChoiceField(label=_("Country"), choices=[("", "")])
    language = forms.ChoiceField(label=_("Primary language"), choices=[("", "")])
    population = forms.IntegerField(label=_("People"), help_text=_("0 removes the cell."))

    def __init__(self, audit: Audit, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        offer(self, country=country_choices(audit), language=language_choices(audit))
