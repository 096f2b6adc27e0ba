"""An audit's view of its judging."""

from typing import Any

from django.db.models import QuerySet
from django.http import StreamingHttpResponse
from django_filters import CharFilter, FilterSet
from drf_spectacular.utils import extend_schema
from rest_framework import mixins
from rest_framework.request import Request
from rest_framework.response import Response

from panels.audits.in_audit import InAudit
from panels.audits.permissions import Permission
from panels.audits.web import AuditViewSet
from panels.core.api.endpoints import Endpoint
from panels.core.api.schema import export_schema
from panels.judging import judges, reports
from panels.judging.api import serializers
from panels.judging.blinding import visible_ratings
from panels.judging.models import Closure, Rating
from panels.judging.settling import close_judging


class JudgingView(InAudit, Endpoint[Any]):
    @extend_schema(responses=serializers.JudgingSerializer)
    def get(self, request: Request, slug: str) -> Response:
        """Judges, backlog and agreement by language."""
        self.require(Permission.READ_HISTORY)
        declarations = judges.serving().filter(audit=self.audit).select_related("judge")
        overview = {
            "languages": reports.progress_by_language(self.audit, self.actor, self.snapshot),
            "declarations": judges.with_practice(
                declarations.prefetch_related("audit__language_set").order_by("pk")
            ),
        }
        return Response(serializers.JudgingSerializer(overview).data)


class WorkloadExport(InAudit, Endpoint[Any]):
    @export_schema()
    def get(self, request: Request, slug: str, extension: str) -> StreamingHttpResponse:
        """The counts for paying judges."""
        self.require(Permission.READ_HISTORY)
        return reports.workload_download(self.audit, extension)


class RatingFilter(FilterSet):  # type: ignore[misc]
    observation = CharFilter("observation__code")


class RatingViewSet(mixins.ListModelMixin, AuditViewSet[Rating]):
    """Every rating of the answers that have their verdict."""

    permission = Permission.READ_HISTORY
    queryset = Rating.objects.none()
    serializer_class = serializers.RatingSerializer
    filterset_class = RatingFilter

    def get_queryset(self) -> QuerySet[Rating]:
        return visible_ratings(self.actor, self.audit).select_related("observation", "text")


class ClosureViewSet(mixins.ListModelMixin, mixins.CreateModelMixin, AuditViewSet[Closure]):
    """Finishing the answers of a language that nobody on the team can take further."""

    permission = Permission.READ_HISTORY
    queryset = Closure.objects.all()
    serializer_class = serializers.ClosureSerializer
    filterset_fields = ["language"]

    def perform_create(self, serializer: Any) -> None:
        sent = serializer.validated_data
        serializer.instance = close_judging(self.audit, **sent, actor=self.actor)
