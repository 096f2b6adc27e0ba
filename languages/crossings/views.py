from functools import cached_property
from typing import Any

from django import forms
from django.shortcuts import get_object_or_404
from django.urls import reverse
from django.utils.translation import gettext_lazy as _
from django.views.generic import TemplateView

from languages.crossings.actions import (
    cells_of,
    explain,
    explanation_of,
    get_cell,
    local_facts,
    reopen,
)
from languages.web import ReviewPage, ShowsFigures, StatementForm
from panels.audits.permissions import Permission
from panels.audits.web import AuditPage
from panels.core.forms import offer, optional_choice
from panels.core.names import by_name, country_name, language_name, named_choices, pair_name
from panels.core.shown import Shown
from panels.core.web import ActionView, page_of
from panels.judging.blinding import ShowsResults

CELLS = 100  # on a page


class ExplanationForm(StatementForm):
    fact: "forms.ModelChoiceField[Any]" = forms.ModelChoiceField(
        None,
        label=_("The reference fact that differs here"),
        widget=forms.RadioSelect,
        required=False,
    )

    field_order = ["fact", "evidence"]


class CrossingsFilter(forms.Form):
    language = optional_choice(_("Language"))


class CrossingsPage(ShowsFigures, AuditPage, TemplateView):
    template_name = "languages/crossings.html"
    title = _("Countries by language")

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        cells = cells_of(self.card)
        tags = by_name({tag for _country, tag in cells}, language_name)
        countries = by_name({country for country, _tag in cells}, country_name)
        filters = CrossingsFilter(self.request.GET)
        offer(filters, language=named_choices(tags, language_name))
        if filters.is_valid() and filters.cleaned_data["language"]:
            tags = [filters.cleaned_data["language"]]
        # In the order of the alphabet, since an exploratory score belongs in no ranking.
        listed = [cells[code, tag] for tag in tags for code in countries if (code, tag) in cells]
        page = page_of(self.request, listed, CELLS)
        return super().get_context_data(filters=filters, page_obj=page, **kwargs)


class CrossingPage(ReviewPage):
    template_name = "languages/crossing.html"
    form_class = ExplanationForm

    @property
    def place(self) -> tuple[str, str]:
        return self.kwargs["country"], self.kwargs["language"]

    @cached_property
    def cell(self) -> dict[str, Any]:
        return get_cell(self.audit, self.card, *self.place)

    @property
    def statements(self) -> list[Any]:
        return [self.cell["explanation"]] if self.cell["explanation"] else []

    def get_form(self, form_class: Any = None) -> Any:
        form = super().get_form(form_class)
        offer(form, fact=local_facts(self.audit, *self.place))
        return form

    def perform(self, form: ExplanationForm) -> str:
        explain(self.audit, *self.place, actor=self.actor, **form.cleaned_data)
        return str(self.request.path)


class ReopenPage(ShowsResults, AuditPage, ActionView[Any]):
    permission = Permission.REVIEW
    title = _("Withdraw this explanation?")
    explanation = _("The difference will count as open again. The history keeps the explanation.")
    button = _("Withdraw it")
    done = _("The explanation was withdrawn.")

    @property
    def subject(self) -> str:
        return pair_name(self.kwargs["country"], self.kwargs["language"])

    @property
    def back(self) -> str:
        return reverse("languages:crossing", kwargs=self.kwargs)

    def shown(self) -> Shown:
        stored = explanation_of(self.audit, self.kwargs["country"], self.kwargs["language"])
        return {_("The explanation"): get_object_or_404(stored)}

    def perform(self, form: forms.Form) -> None:
        reopen(self.audit, self.kwargs["country"], self.kwargs["language"], actor=self.actor)
