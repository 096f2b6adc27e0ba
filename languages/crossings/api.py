from http import HTTPStatus
from typing import Any

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema, extend_schema_serializer
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from languages.crossings.actions import explain, get_cell, reopen
from languages.models import LocalDifference
from languages.web import ReviewViewSet, StatementSerializer
from panels.audits.models import ReferenceFact


@extend_schema_serializer(many=False)
class CrossingsSerializer(serializers.Serializer[Any]):
    crossings = serializers.DictField(allow_null=True, help_text="As on the card, once computed.")
    stale = serializers.BooleanField(help_text="Newer changes are being counted.")


class LocalDifferenceSerializer(serializers.ModelSerializer[LocalDifference]):
    class Meta:
        model = LocalDifference
        fields = ["id", "fact", "evidence", "made_at"]


class LocalFactSerializer(serializers.ModelSerializer[ReferenceFact]):
    class Meta:
        model = ReferenceFact
        fields = ["id", "statement"]


class CrossingSerializer(serializers.Serializer[Any]):
    country = serializers.CharField()
    language = serializers.CharField()
    outcomes = serializers.DictField(child=serializers.IntegerField())
    score = serializers.DictField(allow_null=True)
    exploratory = serializers.BooleanField()
    shortfall = serializers.DictField(allow_null=True, help_text="Its entry in `differences`.")
    explanation = LocalDifferenceSerializer(allow_null=True)
    explained = serializers.BooleanField(help_text="It has an explanation whose fact is current.")
    local_facts = LocalFactSerializer(many=True)
    revision = serializers.IntegerField()


class ExplainSerializer(StatementSerializer):
    fact = serializers.IntegerField(min_value=1, allow_null=True, default=None)


class CrossingViewSet(ReviewViewSet):
    """The country × language table."""

    queryset = LocalDifference.objects.all()
    serializer_class = CrossingSerializer

    @extend_schema(responses=CrossingsSerializer, operation_id="audits_crossings_list")
    def list(self, request: Request, slug: str) -> Response:
        crossings = self.card["crossings"] if self.card else None
        return Response({"crossings": crossings, "stale": self.figures.stale})

    def retrieve(self, request: Request, slug: str, country: str, language: str) -> Response:
        return Response(CrossingSerializer(get_cell(self.audit, self.card, country, language)).data)

    @extend_schema(request=ExplainSerializer)
    def update(self, request: Request, slug: str, country: str, language: str) -> Response:
        """Explain the cell as a real local difference."""
        get_cell(self.audit, self.card, country, language)
        sent = self.sent(ExplainSerializer)
        if sent["fact"]:
            sent["fact"] = get_object_or_404(ReferenceFact, audit=self.audit, pk=sent["fact"])
        explain(self.audit, country, language, actor=self.actor, **sent)
        return self.retrieve(request, slug, country, language)

    def destroy(self, request: Request, slug: str, country: str, language: str) -> Response:
        """Withdraw the explanation."""
        reopen(self.audit, country, language, actor=self.actor)
        return Response(status=HTTPStatus.NO_CONTENT)
