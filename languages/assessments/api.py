from typing import Any

from drf_spectacular.utils import extend_schema, extend_schema_serializer
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from languages.assessments.actions import assess_gates
from languages.assessments.overview import gate_overview
from languages.models import GateAssessment
from languages.web import ReviewViewSet, StatementSerializer
from panels.audits.design.drafts import joint_revision
from panels.core.codes import choices
from panels.judging.quality.api import JudgeShareSerializer
from panels.method.vocabulary import Gate, GateState


class GateAssessmentSerializer(serializers.ModelSerializer[GateAssessment]):
    class Meta:
        model = GateAssessment
        fields = ["id", "evidence", "after_verdict", "made_at"]


class GateStandingSerializer(serializers.Serializer[Any]):
    gate = serializers.CharField()
    state = serializers.CharField()
    assessment = GateAssessmentSerializer(allow_null=True)
    outdated = serializers.BooleanField(help_text="The prompt was amended after its assessment.")


class JudgesEvidenceSerializer(serializers.Serializer[Any]):
    qualified = serializers.IntegerField(help_text="By practice.")
    gold_accuracy = JudgeShareSerializer(allow_null=True)
    flagged = serializers.IntegerField()
    paused = serializers.IntegerField()


class LanguageGatesSerializer(serializers.Serializer[Any]):
    language = serializers.CharField()
    judges = JudgesEvidenceSerializer(allow_null=True, help_text="For leads and reviewers.")
    gates = GateStandingSerializer(many=True)
    native_judges = serializers.IntegerField()
    proficient_judges = serializers.IntegerField()
    agreement = serializers.DictField(allow_null=True, help_text="As on the card.")


@extend_schema_serializer(many=False)
class GatesSerializer(serializers.Serializer[Any]):
    revision = serializers.IntegerField()
    languages = LanguageGatesSerializer(many=True)


class AssessGatesSerializer(StatementSerializer):
    languages = serializers.ListField(child=serializers.CharField(max_length=35))
    gates = serializers.MultipleChoiceField(choices=choices(Gate))
    state = serializers.ChoiceField(choices(GateState))
    rated_by_speakers = serializers.BooleanField(
        default=False, help_text="Imported ratings were made by people who know the language."
    )


class GateViewSet(ReviewViewSet):
    """The four gates of each language. A reviewer assesses many at once."""

    queryset = GateAssessment.objects.select_related("note")
    serializer_class = GatesSerializer

    def list(self, request: Request, slug: str) -> Response:
        stored = tuple(self.get_queryset())
        rows = gate_overview(self.audit, self.actor, stored, self.card)
        overview = {"revision": joint_revision(stored), "languages": rows}
        return Response(GatesSerializer(overview).data)

    @extend_schema(request=AssessGatesSerializer, responses={200: GatesSerializer})
    def create(self, request: Request, slug: str) -> Response:
        assess_gates(self.audit, actor=self.actor, **self.sent(AssessGatesSerializer))
        return self.list(request, slug)
