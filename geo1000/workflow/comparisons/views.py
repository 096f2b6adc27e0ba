from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.utils.translation import gettext_lazy as _
from django.views.generic import TemplateView

from geo1000.workflow.comparisons.comparing import (
    Comparison,
    comparable_audits,
    compare_audits,
    compare_waves,
)
from geo1000.workflow.figures.current import current_figures
from panels.audits.models import Audit
from panels.audits.web import AuditPage
from panels.core.errors import Refused
from panels.core.names import by_name, language_name
from panels.core.web import show_error
from panels.judging.results import ShowsResults

# Half the width of the picture of a difference: in shares at least, and in per cent of the picture.
LEAST_REACH, HALF_WIDTH = 0.05, 47


class WavesForm(forms.Form):
    first = forms.TypedChoiceField(label=_("From wave"), coerce=int)
    second = forms.TypedChoiceField(label=_("To wave"), coerce=int)

    def __init__(self, audit: Audit, query: Any) -> None:
        card = current_figures(audit).card
        self.audit, self.waves = audit, card["waves"] if card else []
        latest = dict(zip(("first", "second"), self.waves[-2:], strict=False))
        super().__init__(query if "first" in query or "second" in query else latest)
        field: Any
        for field in self.fields.values():
            field.choices = [(wave, wave) for wave in self.waves]

    def compare(self) -> Comparison:
        return compare_waves(self.audit, **self.cleaned_data)


class AuditsForm(forms.Form):
    other = forms.ChoiceField(
        label=_("Other audit"),
        error_messages={"invalid_choice": _("Choose an audit whose results you may read.")},
    )

    def __init__(self, audit: Audit, others: list[Audit], query: Any) -> None:
        super().__init__(query if "other" in query else None)
        self.audit, self.others = audit, {other.slug: other for other in others}
        field: Any = self.fields["other"]
        field.choices = [(other.slug, f"{other.name} ({other.product})") for other in others]

    def compare(self) -> Comparison:
        return compare_audits(self.audit, self.others[self.cleaned_data["other"]])


class ComparePage(ShowsResults, AuditPage, TemplateView):
    template_name = "workflow/compare.html"

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        query = self.request.GET
        waves = WavesForm(self.audit, query)
        audits = AuditsForm(self.audit, comparable_audits(self.actor, self.audit), query)
        context = super().get_context_data(waves=waves, audits=audits)
        if not audits.is_bound and len(waves.waves) < 2:
            return context
        form = context["form"] = audits if audits.is_bound else waves
        try:
            if form.is_valid():
                comparison = form.compare()
                context |= {"comparison": comparison, "rows": _drawn(comparison)}
        except (Refused, ValidationError) as error:
            show_error(form, error)
        return context


def _drawn(comparison: Comparison) -> list[dict[str, Any]]:
    """Languages by name, each difference with its place on one axis that has 0 in the middle."""
    population, *rest = comparison.rows
    by_tag = {str(row["language"]): row for row in rest}
    rows = [population, *(by_tag[tag] for tag in by_name(by_tag, language_name))]
    ends = ("value", "low", "high")
    figures: list[Any] = [row["difference"] for row in rows]
    reach = max([LEAST_REACH, *(abs(one[end]) for one in figures if one for end in ends)])
    return [
        {**row, "x": one and {end: f"{50 + HALF_WIDTH * one[end] / reach:.1f}%" for end in ends}}
        for row, one in zip(rows, figures, strict=True)
    ]
