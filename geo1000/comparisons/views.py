from typing import Any

from django.core.exceptions import ValidationError
from django.views.generic import TemplateView

from geo1000.comparisons.comparing import Comparison, comparable_audits
from geo1000.comparisons.forms import AuditsForm, WavesForm
from panels.audits.web import AuditPage
from panels.core.errors import Refused
from panels.core.names import by_name, language_name
from panels.core.web import show_error
from panels.judging.blinding import ShowsResults

# Half the width of the picture of a difference: in shares at least, and in per cent of the picture.
LEAST_REACH, HALF_WIDTH = 0.05, 47


class ComparePage(ShowsResults, AuditPage, TemplateView):
    template_name = "comparisons/compare.html"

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
    """Languages by name, those that can be compared first, on one axis with 0 in the middle."""
    population, *rest = comparison.rows
    by_tag = {str(row["language"]): row for row in rest}
    languages = (by_tag[tag] for tag in by_name(by_tag, language_name))
    rows = [population, *sorted(languages, key=lambda row: not row["difference"])]
    ends = ("value", "low", "high")
    figures: list[Any] = [row["difference"] for row in rows]
    reach = max([LEAST_REACH, *(abs(one[end]) for one in figures if one for end in ends)])
    return [
        {**row, "x": one and {end: f"{50 + HALF_WIDTH * one[end] / reach:.1f}%" for end in ends}}
        for row, one in zip(rows, figures, strict=True)
    ]
