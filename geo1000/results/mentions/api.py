from typing import Any

from django.http import StreamingHttpResponse
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from geo1000.results.mentions.views import ShowsMentions
from languages.findings.scope import SCOPE_PARAMETERS
from languages.findings.serializers import ShareSerializer
from panels.audits.models import SnapshotPart
from panels.audits.web import AuditViewSet
from panels.core.api.paging import OnePage
from panels.core.api.schema import export_schema

MOST_ANSWERS = 1_000
MEASURE = OpenApiParameter("measure", enum=["named", "first", "unnamed"])


class MentionSerializer(serializers.Serializer[Any]):
    entity = serializers.IntegerField(source="entity.pk")
    entity_name = serializers.CharField(source="entity.name")
    measure = serializers.CharField(help_text="`named` at all, or named `first`.")
    product = serializers.CharField(help_text="Empty for all that were asked for.")
    language = serializers.CharField(help_text="Empty for all that were asked for.")
    answers = serializers.IntegerField()
    read = serializers.IntegerField()
    planned = serializers.IntegerField()
    share = ShareSerializer(allow_null=True, help_text="On these questions.")
    across_questions = serializers.DictField(child=serializers.FloatField(), allow_null=True)


class PassageSerializer(serializers.Serializer[Any]):
    entity = serializers.IntegerField(source="entity.pk")
    name = serializers.CharField(help_text="The one of its names that matched.")
    before = serializers.CharField()
    match = serializers.CharField()
    after = serializers.CharField()


class MatchedAnswerSerializer(serializers.Serializer[Any]):
    key = serializers.IntegerField()
    product = serializers.CharField()
    language = serializers.CharField()
    question = serializers.CharField()
    passages = PassageSerializer(many=True, help_text="The first ten.")
    text = serializers.CharField()


class MentionViewSet(ShowsMentions, AuditViewSet[Any]):
    """How often a wave's answers to open questions name each entity."""

    queryset = SnapshotPart.objects.none()
    serializer_class = MentionSerializer
    pagination_class = OnePage
    filter_backends = ()

    @extend_schema(parameters=SCOPE_PARAMETERS)
    def list(self, request: Request, slug: str) -> Response:
        return self.listed(self.mentions.every_figure())

    @extend_schema(
        parameters=[*SCOPE_PARAMETERS, MEASURE], responses=MatchedAnswerSerializer(many=True)
    )
    @action(detail=False)
    def matches(self, request: Request, slug: str) -> Response:
        """The first 1,000 answers behind a figure, with the passages that were counted."""
        keys = self.mentions.keys(self.measure)[:MOST_ANSWERS]
        return self.listed(self.mentions.answers(keys), MatchedAnswerSerializer)

    @export_schema(*SCOPE_PARAMETERS)
    @action(detail=False, url_path="export/<extension>")
    def export(self, request: Request, slug: str, extension: str) -> StreamingHttpResponse:
        return self.mentions.download(extension)
