from http import HTTPStatus
from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from panels.audits.models.language import require_in_scope
from panels.audits.permissions import Permission
from panels.audits.web import AuditViewSet
from panels.core.api.paging import OnePage
from panels.core.codes import choices
from panels.judging.blinding import RevealsVerdicts
from panels.judging.known_answers.api import PracticeRoundSerializer
from panels.judging.models import Declaration
from panels.judging.quality import pausing
from panels.judging.quality.report import Quality
from panels.method.judge_quality import Flag

Plain = serializers.Serializer[Any]


class JudgeFigureSerializer(Plain):
    """With its 95% interval."""

    value = serializers.FloatField()
    low = serializers.FloatField()
    high = serializers.FloatField()


class JudgeShareSerializer(JudgeFigureSerializer):
    count = serializers.FloatField()
    of = serializers.IntegerField()


def _share(name: str) -> JudgeShareSerializer:
    return JudgeShareSerializer(source=f"tally.{name}", allow_null=True)


class JudgeQualitySerializer(Plain):
    user = serializers.IntegerField(
        source="declaration.judge_id", allow_null=True, help_text="Null for a name in a file."
    )
    name = serializers.CharField()
    organisation = serializers.CharField()
    paused = serializers.BooleanField(source="declaration.paused", default=False)
    flags = serializers.ListField(child=serializers.ChoiceField(choices(Flag)))
    gold_accuracy = _share("gold_accuracy")
    agreement = _share("agreement")
    pass_rate = _share("pass_rate")
    peers_pass_rate = _share("peers_pass_rate")
    leniency = JudgeFigureSerializer(source="tally.leniency", allow_null=True)
    seconds = JudgeFigureSerializer(source="pace", allow_null=True)
    practice = PracticeRoundSerializer(source="rounds", many=True)
    sent_back = serializers.IntegerField()


class QualityChoiceSerializer(Plain):
    language = serializers.CharField(default="", max_length=35)


class ResumptionSerializer(Plain):
    reason = serializers.CharField()


class JudgePauseSerializer(ResumptionSerializer):
    send_back = serializers.BooleanField(default=False, help_text="All their ratings, for good.")


class SentBackSerializer(Plain):
    sent_back = serializers.IntegerField()


class QualityViewSet(RevealsVerdicts, AuditViewSet[Declaration]):
    permission = Permission.READ_HISTORY
    queryset = Declaration.objects.none()
    serializer_class = JudgeQualitySerializer
    pagination_class = OnePage

    @extend_schema(parameters=[QualityChoiceSerializer])
    def list(self, request: Request, slug: str) -> Response:
        """Each judge's gold accuracy, agreement, pass rate beside their peers', pace and flags."""
        if language := self.asked(QualityChoiceSerializer)["language"]:
            require_in_scope(self.audit, language)
        return self.listed(Quality(self.audit, self.actor).judges(language))


class PausingViewSet(AuditViewSet[Declaration]):
    permission = Permission.MANAGE
    queryset = Declaration.objects.none()
    lookup_field = "user"

    @extend_schema(request=JudgePauseSerializer, responses=SentBackSerializer)
    @action(["POST"], detail=True)
    def pause(self, request: Request, slug: str, user: int) -> Response:
        """Stop a judge. Sending it again is safe, and can send their ratings back later."""
        declaration = pausing.declaration_in(self.audit, user)
        count = pausing.pause(declaration, **self.sent(JudgePauseSerializer), actor=self.actor)
        return Response({"sent_back": count})

    @extend_schema(request=ResumptionSerializer, responses={204: None})
    @action(["POST"], detail=True)
    def resume(self, request: Request, slug: str, user: int) -> Response:
        declaration = pausing.declaration_in(self.audit, user)
        pausing.resume(declaration, **self.sent(ResumptionSerializer), actor=self.actor)
        return Response(status=HTTPStatus.NO_CONTENT)
