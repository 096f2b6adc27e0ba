from django.http import StreamingHttpResponse
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from languages.findings.actions import trace
from languages.findings.detail import Detail
from languages.findings.exports import findings_download
from languages.findings.finding import Finding
from languages.findings.reading import findings_in, get_finding, quoted
from languages.findings.scope import Scoped
from languages.findings.serializers import FindingDetailSerializer, FindingSerializer
from languages.models import Tracing
from languages.web import ReviewViewSet, StatementSerializer
from panels.core.api.paging import OnePage
from panels.core.api.schema import export_schema
from panels.core.codes import choices
from panels.method.vocabulary import FixOwner

KEY = OpenApiParameter("key", int, "path", description="The fact's id, or 0 for no fact.")
ENTITY = OpenApiParameter("entity", int, description="In a question audit, the entity's id.")
WAVE = OpenApiParameter("wave", int, description="By default, the last that shows the finding.")


class TraceSerializer(StatementSerializer):
    languages = serializers.ListField(child=serializers.CharField(max_length=35), max_length=500)
    waves = serializers.ListField(
        child=serializers.IntegerField(min_value=1, max_value=2**15 - 1),
        max_length=500,
        required=False,
        help_text="By default, all that show the finding.",
    )
    owner = serializers.ChoiceField(choices(FixOwner), allow_null=True, help_text="Null withdraws.")


class FindingViewSet(Scoped, ReviewViewSet):
    """Answers that did not pass, by the reference fact they contradict."""

    queryset = Tracing.objects.all()
    serializer_class = FindingSerializer
    pagination_class = OnePage
    lookup_url_kwarg = "key"

    @property
    def finding(self) -> Finding:
        return get_finding(self.sight, self.kwargs["key"], self.request.query_params.get("entity"))

    def list(self, request: Request, slug: str) -> Response:
        return self.listed(quoted(findings_in(self.sight), self.sight))

    @export_schema()
    @action(detail=False, url_path="export/<extension>")
    def export(self, request: Request, slug: str, extension: str) -> StreamingHttpResponse:
        """A row for each finding and wave."""
        return findings_download(self.sight, extension)

    @extend_schema(responses=FindingDetailSerializer, parameters=[KEY, ENTITY, WAVE])
    def retrieve(self, request: Request, slug: str, key: int) -> Response:
        [finding] = quoted([self.finding], self.sight)
        detail = Detail(finding, self.sight, request.query_params.get("wave"))
        return Response(FindingDetailSerializer(finding, context={"detail": detail}).data)

    @extend_schema(
        request=TraceSerializer, responses=FindingDetailSerializer, parameters=[KEY, ENTITY]
    )
    @action(detail=True, methods=["post"])
    def tracing(self, request: Request, slug: str, key: int) -> Response:
        """Say who owns the fix."""
        finding, sent = self.finding, self.sent(TraceSerializer)
        trace(self.audit, finding.fact, entity=finding.entity, actor=self.actor, **sent)
        return self.retrieve(request, slug, key)
