from typing import Any

from django import forms
from django.core.paginator import Paginator
from django.http import Http404
from django.utils.translation import gettext_lazy as _
from django.views.generic import TemplateView

from geo1000.workflow.observations.filters import ANY
from geo1000.workflow.observations.funnel import STAGES, stored_funnel
from geo1000.workflow.observations.views.listing import MEANINGS
from panels.audits.permissions import Permission
from panels.audits.web import AuditPage
from panels.core.errors import Refused
from panels.core.names import country_name, language_name, named_choices

PAGE = 100


class CellForm(forms.Form):
    """Offers what the funnel holds."""

    def __init__(self, cells: list[dict[str, Any]], data: Any) -> None:
        super().__init__(data)
        offered: dict[str, tuple[Any, Any]] = {
            "wave": (_("Wave"), str),
            "panel": (_("Panel"), lambda code: str(MEANINGS["panel"][code])),
            "country": (_("Country"), country_name),
            "language": (_("Language"), language_name),
        }
        for name, (label, naming) in offered.items():
            options = named_choices({cell[name] for cell in cells}, naming)
            if name == "wave":
                options.sort()
            self.fields[name] = forms.ChoiceField(
                label=label, choices=[("", ANY), *options], required=False
            )

    def matches(self, cell: dict[str, Any]) -> bool:
        return all(self.data.get(name, "") in ("", str(cell[name])) for name in self.fields)


class FunnelPage(AuditPage, TemplateView):
    permission = Permission.READ_FIELDWORK
    template_name = "observations/funnel.html"

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        try:
            funnel = stored_funnel(self.audit)
        except Refused:
            raise Http404 from None
        form = CellForm(funnel["cells"], self.request.GET)
        cells = list(filter(form.matches, funnel["cells"]))
        page = Paginator(cells, PAGE).get_page(self.request.GET.get("page"))
        return super().get_context_data(
            funnel=funnel,
            form=form,
            stages=STAGES.values(),
            totals=[sum(cell[stage] for cell in cells) for stage in STAGES],
            page_obj=page,
            rows=[(c, MEANINGS["panel"][c["panel"]], [c[s] for s in STAGES]) for c in page],
            **kwargs,
        )
