from http import HTTPStatus
from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from languages.registry import actions
from languages.registry.forms import LanguageForm
from panels.audits.design.bases.api import BulkSerializer, RemoveMixin
from panels.audits.models import Language
from panels.core.api.paging import OnePage
from panels.core.api.serializers import RecordSerializer
from panels.core.codes import choices
from panels.core.names import language_name
from panels.method.vocabulary import LanguageSet


class LanguageValuesSerializer(serializers.ModelSerializer[Language]):
    sets = serializers.ListField(
        child=serializers.ChoiceField(choices(LanguageSet)), required=False
    )

    class Meta:
        model = Language
        fields = [*LanguageForm.Meta.fields, "country", "repeats", "judged", "judging_guide"]


class LanguageSerializer(RecordSerializer[Language], LanguageValuesSerializer):
    name = serializers.CharField(source="__str__", read_only=True)

    class Meta(LanguageValuesSerializer.Meta):
        read_only_fields = ["tag"]
        fields = ["tag", "name", "script", "revision", *LanguageValuesSerializer.Meta.fields]


class NewLanguagesSerializer(LanguageValuesSerializer):
    languages = serializers.ListField(child=serializers.CharField(), help_text="Names or tags.")

    class Meta(LanguageValuesSerializer.Meta):
        fields = ["languages", *LanguageValuesSerializer.Meta.fields]


class LanguageChangesSerializer(LanguageValuesSerializer, BulkSerializer):
    class Meta(LanguageValuesSerializer.Meta):
        fields = ["revisions", *LanguageValuesSerializer.Meta.fields]


class SuggestionSerializer(serializers.Serializer[Any]):
    tag = serializers.CharField()
    name = serializers.CharField()
    speakers = serializers.IntegerField()


class LanguageViewSet(RemoveMixin):
    """The languages in scope. Removing one removes its wordings, facts and frame cells."""

    queryset = Language.objects.all()
    serializer_class = LanguageSerializer
    filterset_fields = ["support"]
    lookup_field = "tag"
    lookup_value_converter = "str"
    remove = staticmethod(actions.remove_language)

    @extend_schema(request=NewLanguagesSerializer, responses={201: LanguageSerializer(many=True)})
    def create(self, request: Request, slug: str) -> Response:
        """Add one language or many, all with the same values."""
        values = self.sent(NewLanguagesSerializer)
        added = actions.add_languages(self.audit, values.pop("languages"), values, actor=self.actor)
        return Response(self.listed(added).data, HTTPStatus.CREATED)

    @extend_schema(request=LanguageChangesSerializer, responses={204: None})
    @action(["post"], detail=False)
    def bulk(self, request: Request, slug: str) -> Response:
        changes = self.sent(LanguageChangesSerializer)
        languages = self.as_read(changes.pop("revisions"))
        actions.edit_languages(self.audit, languages, changes, actor=self.actor)
        return Response(status=HTTPStatus.NO_CONTENT)

    @extend_schema(responses=SuggestionSerializer(many=True))
    @action(detail=False, pagination_class=OnePage, filter_backends=[])
    def suggestions(self, request: Request, slug: str) -> Response:
        """The most spoken languages of the eligible countries that are not in scope yet."""
        ranked = actions.suggested_languages(self.audit)
        return self.listed(
            [{"tag": t, "name": language_name(t), "speakers": n} for t, n in ranked],
            SuggestionSerializer,
        )
