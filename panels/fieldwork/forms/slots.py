from typing import Any

from django import forms
from django.db.models import QuerySet
from django.http import QueryDict
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from panels.audits.choices import country_choices, language_choices
from panels.audits.models import Audit, Wave
from panels.core.codes import choices
from panels.core.forms import offer, optional_choice
from panels.core.formsets import RowsForm
from panels.fieldwork.models import EntryLink, Slot
from panels.fieldwork.models.vendor import RETURNS
from panels.fieldwork.people import Person
from panels.method.vocabulary import Panel


class CellForm(forms.Form):
    country = optional_choice(_("Country"))
    language = optional_choice(_("Language"))

    def __init__(self, *args: Any, audit: Audit, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.audit = audit
        offer(self, country=country_choices(audit, eligible=True), language=language_choices(audit))


class SlotsForm(CellForm):
    """A choice among an audit's slots, on pages and in the API."""

    wave = optional_choice(_("Wave"))
    panel = optional_choice(_("Panel"), choices(Panel))
    state = optional_choice(_("Progress"), Slot.State.choices)
    field_order = ["wave", "panel"]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.waves = {str(wave.number): wave for wave in Wave.objects.filter(audit=self.audit)}
        offer(self, wave=[(number, str(wave)) for number, wave in self.waves.items()])

    def choice(self) -> dict[str, Any]:
        """The lookups that narrow slots, or entry links, to those chosen. A job can keep them."""
        if not self.is_valid():
            raise forms.ValidationError(self.errors.as_data())
        wave = self.waves.get(self.cleaned_data["wave"])
        chosen = self.cleaned_data | {"wave": wave and wave.pk}
        return {name: value for name in SlotsForm.base_fields if (value := chosen.get(name))}

    def slots(self) -> QuerySet[Slot]:
        return self.audit.slots.filter(**self.choice())


class ReturnsForm(forms.Form):
    """How an entry link hands people back to the vendor."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields |= forms.fields_for_model(EntryLink, RETURNS)
        for name in RETURNS:
            self.fields[name].widget.attrs |= {"dir": "ltr", "spellcheck": "false"}

    def returns(self) -> dict[str, str]:
        return {name: self.cleaned_data[name] for name in RETURNS}


class EntryLinksForm(SlotsForm, ReturnsForm):
    pass


def at_open_wave(audit: Audit, query: QueryDict) -> dict[str, Any]:
    """A page's query, in which no word about the wave means the one that is open."""
    wave = audit.wave_set.under_way()
    return {"wave": str(wave.number) if wave else ""} | query.dict()


class PersonRow(forms.Form):
    pseudonym = forms.CharField(label=_("%(place)s: pseudonym"), required=False)
    contact = forms.CharField(label=_("%(place)s: contact details"), required=False)

    def person(self) -> Person:
        """Only what was edited on the page, so that an old page undoes nobody's change."""
        given, edited = self.cleaned_data, self.changed_data
        name = given["pseudonym"] if "pseudonym" in edited else ""
        stated = "contact" in edited or (name and given["contact"])
        return Person(name, given["contact"] if stated else None)


class PeopleForm(RowsForm):
    row = PersonRow

    def __init__(self, line: list[Person], **kwargs: Any) -> None:
        rows = [{"place": place_name(rank), **one._asdict()} for rank, one in enumerate(line)]
        super().__init__(rows, **kwargs)


def place_name(rank: int) -> str:
    return gettext("Reserve %(rank)s") % {"rank": rank} if rank else gettext("Main participant")
