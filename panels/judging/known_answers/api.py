from http import HTTPStatus
from typing import Any
from uuid import UUID

from django.db.models import QuerySet
from django.http import StreamingHttpResponse
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from panels.audits.permissions import Permission
from panels.audits.web import AuditViewSet
from panels.core.api.endpoints import ViewSet
from panels.core.api.schema import export_schema
from panels.core.codes import choices
from panels.core.imports.api import import_schema, respond
from panels.judging.api.serializers import AssessmentSerializer, SheetSerializer
from panels.judging.blinding import RevealsVerdicts
from panels.judging.judges import get_declaration
from panels.judging.known_answers import listing, making, practice, tables
from panels.judging.known_answers.drafts import Written
from panels.judging.known_answers.stand_ins import as_item
from panels.judging.models.known_answers import RIGHT_OUTCOMES, KnownAnswer, Trial, Use
from panels.judging.ratings import Assessment
from panels.judging.sheet import sheet_of

Plain = serializers.Serializer[Any]


class UseSerializer(Plain):
    use = serializers.ChoiceField(choices(Use))
    explanation = serializers.CharField(required=False, allow_blank=True)


class SettledAnswerSerializer(UseSerializer):
    observation = serializers.CharField(max_length=100, help_text="The answer's id.")


class WrittenAnswerSerializer(UseSerializer):
    language = serializers.CharField()
    question = serializers.CharField(required=False, help_text="Its key, or the prompt's name.")
    entity = serializers.CharField(required=False, help_text="In a question audit.")
    country = serializers.CharField(required=False, help_text="In a population audit.")
    answer = serializers.CharField()
    links = serializers.ListField(child=serializers.CharField(), required=False)
    outcome = serializers.CharField(help_text=", ".join(RIGHT_OUTCOMES))


class KnownAnswerSerializer(Plain):
    """Without an outcome, its source was erased or no longer has that verdict."""

    id = serializers.IntegerField()
    use = serializers.ChoiceField(choices(Use))
    language = serializers.CharField()
    in_use = serializers.BooleanField()
    ending = serializers.CharField(help_text="Empty, withdrawn, outdated or unfounded.")
    observation = serializers.CharField(allow_null=True, help_text="The answer it was made of.")
    prompt = serializers.CharField()
    answer = serializers.CharField()
    outcome = serializers.CharField()
    explanation = serializers.CharField()
    rated = serializers.IntegerField()
    right = serializers.IntegerField()
    handed_back = serializers.ListField(child=serializers.CharField())

    def to_representation(self, instance: Any) -> dict[str, Any]:
        return super().to_representation(listing.entry_of(instance))


class KnownAnswerViewSet(RevealsVerdicts, mixins.ListModelMixin, AuditViewSet[KnownAnswer]):
    """Practice and gold items."""

    permission = Permission.READ_HISTORY
    queryset = KnownAnswer.objects.none()
    serializer_class = KnownAnswerSerializer
    filterset_fields = ["use", "language"]

    def get_queryset(self) -> QuerySet[KnownAnswer]:
        return listing.listed(self.audit)

    @extend_schema(request=WrittenAnswerSerializer, responses={201: KnownAnswerSerializer})
    def create(self, request: Request, slug: str) -> Response:
        """Write one. Leave out what the design has only one of."""
        written = Written(**self.sent(WrittenAnswerSerializer))
        return self._made(making.write(self.audit, written, actor=self.actor))

    @extend_schema(request=SettledAnswerSerializer, responses={201: KnownAnswerSerializer})
    @action(["POST"], detail=False)
    def settled(self, request: Request, slug: str) -> Response:
        """Make one of an answer that has its verdict."""
        sent = self.sent(SettledAnswerSerializer)
        return self._made(making.make_from(self.audit, **sent, actor=self.actor))

    @import_schema()
    @action(["POST"], detail=False, url_path="import")
    def import_table(self, request: Request, slug: str) -> Response:
        return respond(self, tables.KnownAnswerImport, slug=slug)

    @export_schema()
    @action(detail=False, url_path="export/<extension>")
    def export(self, request: Request, slug: str, extension: str) -> StreamingHttpResponse:
        """The written ones that are in use, as a table that can be imported."""
        return tables.written_download(self.audit, extension)

    def destroy(self, request: Request, slug: str, pk: int) -> Response:
        """Withdraw it. It stays on record."""
        making.withdraw(self.get_object(), actor=self.actor)
        return Response(status=HTTPStatus.NO_CONTENT)

    def _made(self, known: KnownAnswer) -> Response:
        row = self.get_queryset().get(pk=known.pk)
        return Response(self.get_serializer(row).data, HTTPStatus.CREATED)


class PracticeChoiceSerializer(Plain):
    audit = serializers.CharField(max_length=100, help_text="The audit's code name.")
    language = serializers.CharField(max_length=35)


class PracticeRoundSerializer(Plain):
    language = serializers.CharField()
    number = serializers.IntegerField()
    passed = serializers.BooleanField(allow_null=True, help_text="Null while it is under way.")
    size = serializers.IntegerField()
    done = serializers.IntegerField()
    right = serializers.IntegerField()
    seen_before = serializers.IntegerField(help_text="Items that the judge may have known.")


class FeedbackSerializer(Plain):
    given = serializers.CharField()
    right = serializers.CharField()
    explanation = serializers.CharField()
    round = PracticeRoundSerializer()


class PracticeViewSet(ViewSet[Trial]):
    """The practice that qualifies you for a language."""

    queryset = Trial.objects.none()
    lookup_url_kwarg = "trial"
    lookup_value_converter = "uuid"

    @extend_schema(request=PracticeChoiceSerializer, responses=SheetSerializer)
    def create(self, request: Request) -> Response:
        """Take your next practice item. After a round that you failed, this starts another."""
        sent = self.sent(PracticeChoiceSerializer)
        audit = get_declaration(self.actor, sent["audit"]).audit
        trial = practice.next_practice(audit, sent["language"], actor=self.actor)
        return Response(SheetSerializer(sheet_of(as_item(trial))).data)

    @extend_schema(request=AssessmentSerializer, responses=FeedbackSerializer)
    @action(["POST"], detail=True)
    def rating(self, request: Request, trial: UUID) -> Response:
        """Rate it, and learn the right outcome. Your first rating stands."""
        assessment = Assessment(**self.sent(AssessmentSerializer))
        answered = practice.answer_practice(trial, assessment, actor=self.actor)
        return Response(FeedbackSerializer(practice.feedback_on(answered)).data)
