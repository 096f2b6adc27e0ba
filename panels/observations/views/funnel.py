from typing import Any

import polars as pl
from django.http import Http404
from django.views.generic import TemplateView

from panels.audits.permissions import Permission
from panels.audits.web import AuditPage
from panels.core.errors import Refused
from panels.core.web import page_of
from panels.fieldwork.forms.slots import SlotsForm, at_open_wave
from panels.fieldwork.funnel import CELL, STAGES, stored_funnel
from panels.observations.web import MEANINGS

PAGE = 100


class FunnelPage(AuditPage, TemplateView):
    permission = Permission.READ_FIELDWORK
    template_name = "observations/funnel.html"

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        try:
            funnel = stored_funnel(self.audit)
        except Refused:
            raise Http404 from None
        form = SlotsForm(at_open_wave(self.audit, self.request.GET), audit=self.audit)
        del form.fields["state"]
        chosen = (pl.col(n).cast(pl.String) == form.data[n] for n in CELL if form.data.get(n))
        cells = funnel["cells"].filter(True, *chosen)
        page = page_of(self.request, range(len(cells)), PAGE)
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
