"""An audit's own observations in the evaluation's view, for a live audit or a loaded study."""

from typing import Any

import polars as pl
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest
from django.http.response import HttpResponseBase
from django.utils.translation import gettext as _
from django.views.generic import TemplateView
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from completion_eval import exports
from completion_eval.answers.observations import observed_report
from completion_eval.reports import sections_of
from panels.audits.models import Audit
from panels.audits.permissions import Permission, require
from panels.audits.web import AuditPage, InAudit
from panels.core.models import User
from panels.countries.registry import study_countries
from panels.judging.blinding import sees_verdicts
from panels.method.source import Source
from panels.method.study_format import read_study

FIELDS = pl.Schema(
    {
        "participant": pl.Int64(),
        "awaits_judges": pl.Boolean(),
        **dict.fromkeys(
            ("code", "panel", "country", "language", "outcome", "invalid"), pl.String()
        ),
    }
)


def answer_coverage(audit: Audit, *, actor: User) -> dict[str, Any] | None:
    require(actor, Permission.READ_RESULTS, audit)
    if not sees_verdicts(actor, audit):
        raise PermissionDenied(
            _("You record answers, so you cannot see this while a wave is open.")
        )
    if audit.kind == Audit.Kind.LOADED:
        file = audit.loaded_study.file
        study = read_study(Source(audit.slug, file.size, lambda: file.storage.open(str(file))))
        return observed_report(study.observations, study.header, study.countries)
    rows = pl.DataFrame(audit.observations.values_list(*FIELDS).iterator(), FIELDS, orient="row")
    observations = rows.with_columns(
        id="code",
        outcome=pl.when(~pl.col("awaits_judges")).then(pl.col("outcome").replace("", None)),
        invalid=pl.col("invalid").replace("", None),
    )
    return observed_report(observations, audit.header, study_countries(audit))


class AnswerCoveragePage(AuditPage, TemplateView):
    permission = Permission.READ_RESULTS
    template_name = "completion_eval/audit.html"

    def get(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
        report = answer_coverage(self.audit, actor=self.actor)
        if extension := kwargs.get("extension"):
            return exports.download(f"{self.audit.slug}-answers", extension, report)
        return self.render_to_response(
            self.get_context_data(sections=report and sections_of(report))
        )


class AnswerCoverageEndpoint(InAudit, APIView):
    @extend_schema(responses=OpenApiTypes.OBJECT)
    def get(self, request: Request, slug: str) -> HttpResponseBase:
        """Coverage and accuracy over the audit's scored observations, without weights."""
        return Response(answer_coverage(self.audit, actor=self.actor) or {"settings": {}})
