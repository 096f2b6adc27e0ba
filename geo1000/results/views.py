"""The team's dashboard: the card as it stands."""

from typing import Any

from django.http import FileResponse, HttpRequest
from django.views.generic import TemplateView

from completion_eval.reports import sections_of
from geo1000.cards.conformance import rule_rows
from geo1000.results.current import coverage_download, figures_for, study_download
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
        figures = self.audit.study_source.figures()
        card = figures.population_card
        rows = rule_rows(card["conformance"]) if card else []
        return super().get_context_data(figures=figures, rows=rows, **kwargs)


class AnswerCoveragePage(ShowsResults, AuditPage, TemplateView):
    template_name = "completion_eval/audit.html"

    def get(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
        if extension := kwargs.get("extension"):
            return coverage_download(self.audit, extension)
        report = self.audit.study_source.answer_coverage()
        return super().get(request, sections=report and sections_of(report))
