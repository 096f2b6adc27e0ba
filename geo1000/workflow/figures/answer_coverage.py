"""An audit's own observations in the evaluation's view, for a live audit or a loaded study."""

import json
from typing import Any

from django.http import HttpRequest
from django.views.generic import TemplateView

from completion_eval import exports
from completion_eval.answers.observations import observed_report
from completion_eval.reports import remembered, sections_of
from geo1000.workflow.figures.studies import study_of
from panels.audits.models import Audit, Snapshot
from panels.audits.web import AuditPage
from panels.judging.results import ShowsResults


def answer_coverage(audit: Audit) -> dict[str, Any] | None:
    if audit.kind == Audit.Kind.LOADED:
        return remembered(audit.loaded_study.digest, lambda: observed_report(study_of(audit)))
    stored = Snapshot.objects.filter(audit=audit).values_list("answer_coverage_json", flat=True)
    report: dict[str, Any] | None = json.loads(stored.first() or "null")
    return report


class AnswerCoveragePage(ShowsResults, AuditPage, TemplateView):
    template_name = "completion_eval/audit.html"

    def get(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
        report = answer_coverage(self.audit)
        if extension := kwargs.get("extension"):
            return exports.download(f"{self.audit.slug}-answers", extension, report)
        return self.render_to_response(
            self.get_context_data(sections=report and sections_of(report))
        )
