"""The endpoints that add to a frozen question audit."""

from http import HTTPStatus
from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from geo1000.lifecycle.amendments.additions import QuestionAmendmentImport, add_by_amendment
from geo1000.lifecycle.amendments.api import AmendmentSerializer, VersionSerializer
from languages.registry.where import AskedLanguageForm
from panels.audits import policies
from panels.audits.design.bases.api import DesignViewSet
from panels.audits.design.serializers import WaveSerializer
from panels.audits.models import Entity, Language, Product
from panels.audits.questions.additions import Additions, new_language
from panels.audits.questions.api import EntitySerializer, ProductSerializer
from panels.audits.questions.size import LIMITS
from panels.audits.questions.wordings import Question
from panels.audits.waves import MOST_WAVES
from panels.core.imports.api import ImportSerializer, import_schema, respond


class AddedLanguageSerializer(serializers.ModelSerializer[Language]):
    name = serializers.CharField(help_text="Its name or tag.")

    class Meta:
        model = Language
        fields = ["name", *AskedLanguageForm.Meta.fields]


class AddedQuestionSerializer(serializers.Serializer[Any]):
    name = serializers.CharField(help_text="That of a question in the design adds wordings to it.")
    wordings = serializers.DictField(child=serializers.CharField(), help_text="By language tag.")
    topic = serializers.CharField(required=False, allow_blank=True)
    entity = serializers.CharField(required=False, allow_blank=True, help_text="By default, each.")
    is_open = serializers.BooleanField(required=False)


def _list_of(kind: Any, most: int) -> Any:
    return kind(many=True, default=list, max_length=most)


class AdditionsSerializer(AmendmentSerializer):
    products = _list_of(ProductSerializer, LIMITS["products"][0])
    entities = _list_of(EntitySerializer, LIMITS["entities"][0])
    languages = _list_of(AddedLanguageSerializer, LIMITS["languages"][0])
    questions = _list_of(AddedQuestionSerializer, LIMITS["questions"][0])
    waves = _list_of(WaveSerializer, MOST_WAVES)


class QuestionTableSerializer(AmendmentSerializer, ImportSerializer):
    pass


class Adding(DesignViewSet):
    @extend_schema(request=AdditionsSerializer, responses={201: VersionSerializer})
    def additions(self, request: Request, slug: str) -> Response:
        """Add to a question audit in one version, from the first wave that has not opened."""
        sent = self.sent(AdditionsSerializer)
        additions = Additions(
            [Product(**one) for one in sent["products"]],
            [Entity(**one) for one in sent["entities"]],
            [new_language(**one) for one in sent["languages"]],
            [Question(**one) for one in sent["questions"]],
            [(one["starts_on"], one["ends_on"]) for one in sent["waves"]],
        )
        add_by_amendment(self.audit, additions, reason=sent["reason"], actor=self.actor)
        newest = self.audit.versions.defer("design").latest("number")
        return Response(VersionSerializer(newest).data, HTTPStatus.CREATED)

    @import_schema(QuestionTableSerializer)
    def questions(self, request: Request, slug: str) -> Response:
        """Add the questions and wordings of a table that the design lacks."""
        policies.require_frozen(self.audit)
        return respond(self, QuestionAmendmentImport, QuestionTableSerializer, slug=slug)
