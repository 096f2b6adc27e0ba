"""An audit's own observations in the evaluation's view, for a live audit or a loaded study."""

import json
from typing import Any

from django.http import HttpRequest
from django.http.response import HttpResponseBase
from django.views.generic import TemplateView

from completion_eval import exports
from completion_eval.answers.observations import observed_report
from completion_eval.reports import remembered, sections_of
from geo1000.results.studies import study_of
from panels.audits.models import Audit, Snapshot
from panels.audits.web import AuditPage
from panels.judging.blinding import ShowsResults


def answer_coverage(audit: Audit) -> dict[str, Any] | None:
    if audit.kind == Audit.Kind.LOADED:
        return remembered(audit.loaded_study.digest, lambda: observed_report(study_of(audit)))
    stored = Snapshot.objects.filter(audit=audit).values_list("answer_coverage_json", flat=True)
    report: dict[str, Any] | None = json.loads(stored.first() or "null")
    return report


def coverage_download(audit: Audit, extension: str) -> HttpResponseBase:
    """A file cannot catch up as the page does, so it never holds figures that are out of date."""
    snapshot = Snapshot.objects.only("ledger_length").filter(audit=audit).first()
    behind = audit.frozen and audit.kind != Audit.Kind.LOADED and (not snapshot or snapshot.stale)
    report = observed_report(study_of(audit)) if behind else answer_coverage(audit)
    return exports.download(f"{audit.slug}-answers", extension, report)


class AnswerCoveragePage(ShowsResults, AuditPage, TemplateView):
    template_name = "completion_eval/audit.html"

    def get(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
        if extension := kwargs.get("extension"):
            return coverage_download(self.audit, extension)
        report = answer_coverage(self.audit)
        return self.render_to_response(
            self.get_context_data(sections=report and sections_of(report))
        )
