"""The team's dashboard: the card as it stands."""

from typing import Any

from django.http import FileResponse, HttpRequest
from django.views.generic import TemplateView

from geo1000.cards.conformance import rule_rows
from geo1000.results.current import current_figures, figures_for, study_download
from panels.audits.web import AuditPage
from panels.judging.blinding import ShowsAgreement, ShowsResults


class Dashboard(ShowsAgreement, ShowsResults, AuditPage, TemplateView):
    template_name = "results/figures.html"

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        figures = figures_for(self.actor, self.audit)
        return super().get_context_data(figures=figures, card=figures.card, **kwargs)


class StudyFile(ShowsResults, AuditPage):
    def get(self, request: HttpRequest, slug: str) -> FileResponse:
        return study_download(self.audit, actor=self.actor)


class Conformance(ShowsResults, AuditPage, TemplateView):
    template_name = "results/conformance.html"

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        figures = current_figures(self.audit)
        rows = rule_rows(figures.card["conformance"]) if figures.card else []
        return super().get_context_data(figures=figures, rows=rows, **kwargs)
