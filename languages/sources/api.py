from typing import Any

from django.http import StreamingHttpResponse
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from languages.findings.scope import SCOPE_PARAMETERS
from languages.findings.serializers import UNCHECKED, ExampleSerializer
from languages.sources.citations import Kind
from languages.sources.views import ShowsSources
from panels.audits.models import SnapshotPart
from panels.audits.web import AuditViewSet
from panels.core.api.paging import OnePage
from panels.core.api.schema import export_schema
from panels.core.codes import choices

MOST = 1_000  # in a reply. The export has every source.
LISTING = [
    *SCOPE_PARAMETERS,
    OpenApiParameter("by", enum=["page", "domain"], description="By default, pages."),
    OpenApiParameter("domain", int, description="A domain's id, for its pages."),
]


class SourceSerializer(serializers.Serializer[Any]):
    domain = serializers.CharField(source="source.address.domain")
    domain_id = serializers.IntegerField(source="source.domain_id")
    link = serializers.CharField(source="source.shown", help_text="For a domain, one of its pages.")
    page = serializers.IntegerField(source="source.page_id", help_text="That page's id.")
    kind = serializers.ChoiceField(choices(Kind), source="source.kind")
    entity = serializers.IntegerField(source="source.entity.pk", allow_null=True)
    answers = serializers.IntegerField(source="tally.answers", help_text="Those that cite it.")
    wrong = serializers.IntegerField(source="tally.wrong", help_text="By verdict, of the scored.")
    scored = serializers.IntegerField(source="tally.scored")
    labels = serializers.IntegerField(source="tally.labels", help_text=f"Wrong. {UNCHECKED}")
    labelled = serializers.IntegerField(source="tally.labelled")


class SourceDetailSerializer(SourceSerializer):
    examples = ExampleSerializer(many=True, help_text="At most 1,000, the wrong ones first.")


class SourceViewSet(ShowsSources, AuditViewSet[Any]):
    """The pages and domains that a wave's answers cite. A citation is not a cause."""

    queryset = SnapshotPart.objects.none()
    serializer_class = SourceSerializer
    pagination_class = OnePage
    filter_backends = ()
    lookup_url_kwarg = "page"

    @extend_schema(parameters=LISTING)
    def list(self, request: Request, slug: str) -> Response:
        """The 1,000 that the most wrong answers cite. The export has them all."""
        counted = self.sources.counted(self.by, **self.only)
        return self.listed(self.sources.named(counted.head(MOST)))

    @extend_schema(
        responses=SourceDetailSerializer,
        parameters=[OpenApiParameter("page", int, "path"), *SCOPE_PARAMETERS],
    )
    def retrieve(self, request: Request, slug: str, page: int) -> Response:
        row = self.sources.page(self.page)
        examples = self.sources.examples(self.sources.codes(self.page)[:MOST])
        return Response(SourceDetailSerializer(row._asdict() | {"examples": examples}).data)

    @export_schema(*LISTING)
    @action(detail=False, url_path="export/<extension>")
    def export(self, request: Request, slug: str, extension: str) -> StreamingHttpResponse:
        return self.sources.download(extension, self.by, **self.only)
