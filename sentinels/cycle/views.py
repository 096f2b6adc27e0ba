"""The sentinel cycle's pages: its settings, the countries' priorities and the matrix."""

from typing import Any

from django.utils.translation import gettext_lazy as _
from django.views.generic import TemplateView

from panels.audits.design import drafts
from panels.audits.design.bases.pages import DesignAction, DesignPage, Part
from panels.core.names import alphabetical, country_name
from panels.method.draws.sentinel import countries_without_language
from sentinels.cycle.design import cycle_of, design_of
from sentinels.cycle.forms import CycleForm, PriorityForm
from sentinels.cycle.schedule import schedule_of
from sentinels.models import Priority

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

    def perform(self, form: CycleForm) -> None:
        drafts.save_record(form.instance, actor=self.actor)


class Matrix(DesignPage, TemplateView):
    template_name = "sentinels/matrix.html"
    title = _("Countries by wave")
    parent = "sentinels:cycle"

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return super().get_context_data(schedule=schedule_of(self.audit), **kwargs)
