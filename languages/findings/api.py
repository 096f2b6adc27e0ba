from typing import Any

from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from languages.findings.actions import trace, tracings_of
from languages.findings.reading import Course, Finding, findings_of, get_finding
from languages.models import Tracing
from languages.web import ReviewViewSet, StatementSerializer
from panels.audits.design.drafts import joint_revision
from panels.core.api.paging import OnePage
from panels.core.codes import choices
from panels.method.vocabulary import FixOwner

KEY = OpenApiParameter("key", int, "path", description="The fact's id, or 0 for no fact.")
ENTITY = OpenApiParameter("entity", int, description="In a question audit, the entity's id.")


class FindingPlaceSerializer(serializers.Serializer[Any]):
    country = serializers.CharField(help_text="Empty in a question audit.")
    product = serializers.CharField(help_text="Empty in a population audit.")
    language = serializers.CharField()
    answers = serializers.IntegerField()
    critical = serializers.IntegerField()


class FindingWaveSerializer(serializers.Serializer[Any]):
    wave = serializers.IntegerField()
    answers = serializers.IntegerField()
    scored = serializers.IntegerField(help_text="All scored answers in the finding's places.")


class TracingSerializer(serializers.ModelSerializer[Tracing]):
    class Meta:
        model = Tracing
        fields = ["id", "owner", "evidence", "made_at"]


class FindingShareSerializer(serializers.Serializer[Any]):
    language = serializers.CharField()
    wave = serializers.IntegerField()
    answers = serializers.IntegerField()
    tracing = TracingSerializer(allow_null=True)
    owner = serializers.CharField(allow_null=True, help_text="Null unless the gates allow it.")


class CitedLinkSerializer(serializers.Serializer[Any]):
    link = serializers.CharField()
    answers = serializers.IntegerField()


class FindingSerializer(serializers.Serializer[Any]):
    key = serializers.IntegerField(help_text="The id of the fact, or 0 where none was cited.")
    statement = serializers.CharField(source="fact.statement", allow_null=True)
    entity = serializers.IntegerField(source="entity.pk", allow_null=True)
    entity_name = serializers.CharField(source="entity.name", allow_null=True)
    answers = serializers.IntegerField()
    critical = serializers.IntegerField()
    products = serializers.DictField(child=serializers.IntegerField(), help_text="Its answers.")
    waves = FindingWaveSerializer(many=True)
    course = serializers.ChoiceField(choices(Course))
    owners = serializers.DictField(child=serializers.IntegerField())
    not_traced = serializers.IntegerField()


class FindingDetailSerializer(FindingSerializer):
    places = FindingPlaceSerializer(many=True)
    shares = FindingShareSerializer(many=True)
    links = CitedLinkSerializer(many=True, help_text="Counted in its latest 1,000 answers.")
    revision = serializers.SerializerMethodField()

    def get_revision(self, finding: Finding) -> int:
        return joint_revision(tracings_of(finding.audit, finding.fact, finding.entity))


class TraceSerializer(StatementSerializer):
    languages = serializers.ListField(child=serializers.CharField(max_length=35), max_length=500)
    waves = serializers.ListField(
        child=serializers.IntegerField(min_value=1, max_value=2**15 - 1),
        max_length=500,
        required=False,
        help_text="By default, all that show the finding.",
    )
    owner = serializers.ChoiceField(choices(FixOwner), allow_null=True, help_text="Null withdraws.")


class FindingViewSet(ReviewViewSet):
    """Answers that did not pass, by the reference fact they contradict."""

    queryset = Tracing.objects.all()
    serializer_class = FindingSerializer
    pagination_class = OnePage
    lookup_url_kwarg = "key"

    @property
    def finding(self) -> Finding:
        return get_finding(self.audit, self.kwargs["key"], self.request.query_params.get("entity"))

    def list(self, request: Request, slug: str) -> Response:
        return self.listed(findings_of(self.audit))

    @extend_schema(responses=FindingDetailSerializer, parameters=[KEY, ENTITY])
    def retrieve(self, request: Request, slug: str, key: int) -> Response:
        return Response(FindingDetailSerializer(self.finding).data)

    @extend_schema(
        request=TraceSerializer, responses=FindingDetailSerializer, parameters=[KEY, ENTITY]
    )
    @action(detail=True, methods=["post"])
    def tracing(self, request: Request, slug: str, key: int) -> Response:
        """Say who owns the fix."""
        finding, sent = self.finding, self.sent(TraceSerializer)
        trace(self.audit, finding.fact, entity=finding.entity, actor=self.actor, **sent)
        return self.retrieve(request, slug, key)
