from typing import Any

import polars as pl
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
from panels.fieldwork.forms import at_open_wave

PAGE = 100


class CellForm(forms.Form):
    """Offers what the funnel holds."""

    def __init__(self, cells: pl.DataFrame, data: Any) -> None:
        super().__init__(data)
        offered: dict[str, tuple[Any, Any]] = {
            "wave": (_("Wave"), str),
            "panel": (_("Panel"), lambda code: str(MEANINGS["panel"][code])),
            "country": (_("Country"), country_name),
            "language": (_("Language"), language_name),
        }
        for name, (label, naming) in offered.items():
            options = named_choices(cells[name].unique(), naming)
            if name == "wave":
                options.sort()
            self.fields[name] = forms.ChoiceField(
                label=label, choices=[("", ANY), *options], required=False
            )

    def narrow(self, cells: pl.DataFrame) -> pl.DataFrame:
        for name in self.fields:
            if chosen := self.data.get(name):
                cells = cells.filter(pl.col(name).cast(pl.String) == chosen)
        return cells


class FunnelPage(AuditPage, TemplateView):
    permission = Permission.READ_FIELDWORK
    template_name = "observations/funnel.html"

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        try:
            funnel = stored_funnel(self.audit)
        except Refused:
            raise Http404 from None
        form = CellForm(funnel["cells"], at_open_wave(self.audit, self.request.GET))
        cells = form.narrow(funnel["cells"])
        page = Paginator(range(len(cells)), PAGE).get_page(self.request.GET.get("page"))
        shown = cells.slice((page.number - 1) * PAGE, PAGE).to_dicts()
        return super().get_context_data(
            funnel=funnel,
            form=form,
            stages=STAGES.values(),
            totals=cells.select(*STAGES).sum().row(0),
            page_obj=page,
            rows=[(c, MEANINGS["panel"][c["panel"]], [c[s] for s in STAGES]) for c in shown],
            **kwargs,
        )
