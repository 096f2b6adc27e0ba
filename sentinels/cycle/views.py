"""The sentinel cycle's pages: its settings, the countries' priorities and the matrix."""

from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _
from django.views.generic import TemplateView

from panels.audits.design import drafts
from panels.audits.design.bases.forms import name_choice
from panels.audits.design.bases.pages import DesignAction, DesignPage, Part
from panels.core.codes import meaning
from panels.core.forms import Record, RecordForm
from panels.core.names import alphabetical, country_name, language_name
from panels.method.draws.sentinel import countries_without_language
from panels.method.vocabulary import ELIGIBLE, PriorityFactor
from sentinels.cycle.design import cycle_of, design_of
from sentinels.cycle.schedule import schedule_of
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
        tags = self.instance.audit.language_set.values_list("tag", flat=True)
        field = self.fields["fallback_language"]
        self.fields["fallback_language"] = name_choice(field, tags, language_name)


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
        eligible = self.instance.audit.country_set.filter(status__in=ELIGIBLE)
        codes = eligible.values_list("code", flat=True)
        self.fields["country"] = name_choice(self.fields["country"], codes, country_name)


PRIORITIES = Part(model=Priority, form=PriorityForm, route="sentinels:priorities")


class CycleSettings(DesignAction):
    template_name = "sentinels/cycle.html"
    title = _("Sentinel cycle")
    explanation = _(
        "The Population Panel misses most small countries. Each eligible country that it reaches "
        "fewer than three times gets a sentinel visit, so that none goes unobserved."
    )
    following = "lifecycle:planner"

    def get_form(self, form_class: Any = None) -> CycleForm:
        return CycleForm(instance=cycle_of(self.audit), **self.get_form_kwargs())

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        stranded = sorted(
            map(country_name, countries_without_language(design_of(self.audit))), key=alphabetical
        )
        return super().get_context_data(stranded=stranded, **kwargs)

    def perform(self, form: CycleForm) -> str:
        drafts.save_record(form.instance, actor=self.actor)
        return self.address(self.following)


class Matrix(DesignPage, TemplateView):
    template_name = "sentinels/matrix.html"
    title = _("Countries by wave")
    parent = "sentinels:cycle"

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return super().get_context_data(schedule=schedule_of(self.audit), **kwargs)
