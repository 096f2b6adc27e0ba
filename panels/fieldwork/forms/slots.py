from typing import Any

from django import forms
from django.db.models import QuerySet
from django.http import QueryDict
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from panels.audits.models import Audit, Language, Wave
from panels.core.codes import choices
from panels.core.names import country_name, language_name, named_choices
from panels.countries.models import Country
from panels.fieldwork.models import Slot
from panels.fieldwork.people import Person
from panels.method.vocabulary import ELIGIBLE, Panel

ALL = ("", _("All"))


class CellForm(forms.Form):
    country = forms.ChoiceField(label=_("Country"), required=False)
    language = forms.ChoiceField(label=_("Language"), required=False)

    def __init__(self, *args: Any, audit: Audit, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.audit = audit
        countries = Country.objects.filter(audit=audit, status__in=ELIGIBLE)
        tags = Language.objects.filter(audit=audit).values_list("tag", flat=True)
        self.offer("country", named_choices(countries.values_list("code", flat=True), country_name))
        self.offer("language", named_choices(tags, language_name))

    def offer(self, name: str, options: list[tuple[Any, str]]) -> None:
        field = self.fields[name]
        assert isinstance(field, forms.ChoiceField)
        field.choices = [ALL, *options]


class SlotsForm(CellForm):
    """A choice among an audit's slots, on pages and in the API."""

    wave = forms.ChoiceField(label=_("Wave"), required=False)
    panel = forms.ChoiceField(label=_("Panel"), choices=[ALL, *choices(Panel)], required=False)
    state = forms.ChoiceField(
        label=_("Progress"), choices=[ALL, *Slot.State.choices], required=False
    )
    field_order = ["wave", "panel"]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.waves = {str(wave.number): wave for wave in Wave.objects.filter(audit=self.audit)}
        self.offer("wave", [(number, str(wave)) for number, wave in self.waves.items()])

    def choice(self) -> dict[str, Any]:
        """The lookups that narrow slots, or entry links, to those chosen. A job can keep them."""
        if not self.is_valid():
            raise forms.ValidationError(self.errors.as_data())
        wave = self.waves.get(self.cleaned_data["wave"])
        chosen = self.cleaned_data | {"wave": wave and wave.pk}
        return {name: value for name, value in chosen.items() if value}

    def slots(self) -> QuerySet[Slot]:
        return self.audit.slots.filter(**self.choice())


def at_open_wave(audit: Audit, query: QueryDict) -> dict[str, Any]:
    """A page's query, in which no word about the wave means the one that is open."""
    wave = audit.wave_under_way()
    return {"wave": str(wave.number) if wave else ""} | query.dict()


class PeopleForm(forms.Form):
    def __init__(self, *args: Any, line: list[Person], **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.ranks = range(len(line))
        for rank, person in enumerate(line):
            place = {"place": place_name(rank)}
            self.fields[f"pseudonym{rank}"] = forms.CharField(
                label=gettext("%(place)s: pseudonym") % place,
                initial=person.pseudonym,
                required=False,
            )
            self.fields[f"contact{rank}"] = forms.CharField(
                label=gettext("%(place)s: contact details") % place,
                initial=person.contact,
                required=False,
            )

    def people(self) -> list[Person]:
        given = self.cleaned_data
        return [Person(given[f"pseudonym{rank}"], given[f"contact{rank}"]) for rank in self.ranks]


def place_name(rank: int) -> str:
    return gettext("Reserve %(rank)s") % {"rank": rank} if rank else gettext("Main participant")
