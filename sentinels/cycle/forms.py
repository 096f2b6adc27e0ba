from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from panels.audits.choices import country_choices, language_choices
from panels.audits.design.bases.forms import name_choice
from panels.core.codes import meaning
from panels.core.forms import Record, RecordForm
from panels.method.vocabulary import PriorityFactor
from sentinels.models import Cycle, Priority


class FactorsForm(RecordForm[Record]):
    """Shows a record's numbers by priority factor as one field each."""

    stored_in: str

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        stored = getattr(self.instance, self.stored_in) or {}
        for factor in PriorityFactor:
            self.fields[factor] = forms.FloatField(
                label=meaning(factor),
                min_value=0,
                max_value=1,
                required=False,
                initial=stored.get(factor),
            )

    def clean(self) -> None:
        given = {factor.value: self.cleaned_data.get(factor) for factor in PriorityFactor}
        numbers = {name: number for name, number in given.items() if number is not None}
        setattr(self.instance, self.stored_in, numbers)

    def factors(self) -> list[forms.BoundField]:
        return [self[factor] for factor in PriorityFactor]


class CycleForm(FactorsForm[Cycle]):
    stored_in = "priority_weights"

    class Meta:
        model = Cycle
        fields = ["fallback_language", "period", "people_per_visit", "people_per_incident_visit"]
        help_texts = {
            "fallback_language": _("A country with no language in scope is observed in this one."),
            "period": _("For countries in class SF-2 Periodic."),
            "people_per_incident_visit": _("For countries in class SF-4 Incident monitoring."),
        }

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        languages = language_choices(self.instance.audit)
        self.fields["fallback_language"] = name_choice(self.fields["fallback_language"], languages)


class PriorityForm(FactorsForm[Priority]):
    stored_in = "factors"

    class Meta:
        model = Priority
        fields = ["country"]
        help_texts = {
            "country": _(
                "Only eligible countries are offered. Give each factor from 0 (none) to 1 (the"
                " most). An empty one counts as 0, but population is then taken from the registry."
            )
        }

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        countries = country_choices(self.instance.audit, eligible=True)
        self.fields["country"] = name_choice(self.fields["country"], countries)
