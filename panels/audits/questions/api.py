from http import HTTPStatus
from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from panels.audits.design import prompts
from panels.audits.design.bases.api import ExportMixin, RecordViewSet
from panels.audits.design.bases.imports import respond_to_import
from panels.audits.models import Entity, Product, Prompt
from panels.audits.questions import drafting, forms
from panels.audits.questions.imports import QuestionImport
from panels.audits.questions.starters import Subject, add_starters
from panels.audits.questions.tables import export_questions
from panels.core.api.serializers import RecordSerializer
from panels.core.imports.api import import_schema


@extend_schema_field(str)
class NamedEntity(serializers.SlugRelatedField[Entity]):
    def __init__(self) -> None:
        super().__init__("name", required=False, allow_null=True, help_text="By default, each.")

    def get_queryset(self) -> QuerySet[Entity]:
        return Entity.objects.filter(audit=self.context["view"].audit)


class Wordings(serializers.DictField):
    child = serializers.CharField(allow_blank=True)

    def get_attribute(self, instance: Prompt) -> dict[str, str]:
        return {text.language: text.text for text in instance.texts.all()}


class ProductSerializer(RecordSerializer[Product]):
    class Meta:
        model = Product
        read_only_fields = ["from_wave"]
        fields = ["id", "revision", *forms.ProductForm.Meta.fields, *read_only_fields]


class EntitySerializer(RecordSerializer[Entity]):
    aliases = serializers.ListField(child=serializers.CharField(), required=False)
    domains = serializers.ListField(child=serializers.CharField(), required=False)

    class Meta:
        model = Entity
        read_only_fields = ["from_wave"]
        fields = ["id", "revision", *forms.EntityForm.Meta.fields, *read_only_fields]


class QuestionSerializer(RecordSerializer[Prompt]):
    entity = NamedEntity()
    wordings = Wordings(
        required=False,
        help_text="By language tag. An empty wording is removed; one left out stays as it is.",
    )

    class Meta:
        model = Prompt
        read_only_fields = ["from_wave"]
        fields = ["id", "revision", *forms.QuestionForm.Meta.fields, "wordings", *read_only_fields]


class StartersSerializer(serializers.Serializer[Any]):
    subject = serializers.ChoiceField(Subject.choices)
    entity = NamedEntity()


class ProductViewSet(RecordViewSet):
    """The assistants that a question audit asks."""

    queryset = Product.objects.all()
    serializer_class = ProductSerializer
    save = staticmethod(drafting.save_subject)
    remove = staticmethod(drafting.remove_product)


class EntityViewSet(RecordViewSet):
    """Whom a question audit asks about. Removing one removes its own questions and facts."""

    queryset = Entity.objects.all()
    serializer_class = EntitySerializer
    save = staticmethod(drafting.save_subject)
    remove = staticmethod(drafting.remove_entity)


class QuestionViewSet(ExportMixin, RecordViewSet):
    """A question audit's questions, with their wordings."""

    queryset = Prompt.objects.select_related("entity").prefetch_related("texts")
    serializer_class = QuestionSerializer
    filterset_fields = ["name", "topic", "is_open"]
    remove = staticmethod(prompts.delete_prompt)
    table = staticmethod(export_questions)

    def perform_update(self, serializer: Any) -> None:
        typed = serializer.validated_data.pop("wordings", {})
        question = serializer.filled(audit=self.audit)
        drafting.save_question(question, wordings=typed, actor=self.actor)

    @import_schema()
    @action(["post"], detail=False, url_path="import", url_name="import")
    def import_questions(self, request: Request, slug: str) -> Response:
        """A table of question, language and wording; and perhaps topic, entity and open."""
        return respond_to_import(self, QuestionImport)

    @extend_schema(request=StartersSerializer, responses={204: None})
    @action(["post"], detail=False)
    def starters(self, request: Request, slug: str) -> Response:
        """Add ten questions, in those of the audit's languages that are English or Turkish."""
        add_starters(self.audit, **self.sent(StartersSerializer), actor=self.actor)
        return Response(status=HTTPStatus.NO_CONTENT)
