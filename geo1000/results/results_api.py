"""What the pages of results show, for scripts."""

from typing import Any

from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from geo1000.results.answers import Behind
from geo1000.results.of_questions import QuestionResults
from geo1000.results.places import PlaceSerializer, ScopeSerializer, results_for
from geo1000.results.reading import TABLES, Results, known
from panels.audits.web import AuditViewSet
from panels.fieldwork.models import Observation
from panels.judging.blinding import ShowsResults


class ResultsSerializer(serializers.Serializer[Any]):
    computed_at = serializers.DateTimeField(allow_null=True)
    stale = serializers.BooleanField(help_text="Newer changes are not counted yet.")
    wave = serializers.IntegerField(allow_null=True, help_text="Null where waves are pooled.")
    entity = serializers.CharField(allow_null=True)
    headline = serializers.ListField(child=serializers.CharField())


class ResultTableSerializer(ResultsSerializer):
    rows = serializers.ListField(
        child=serializers.DictField(), help_text="With the columns of the chart's CSV."
    )


def _text(help_text: str | None = None, **options: Any) -> serializers.CharField:
    return serializers.CharField(allow_blank=True, help_text=help_text, **options)


class ResultAnswerSerializer(serializers.Serializer[Any]):
    key = serializers.IntegerField()
    product = _text()
    question = _text()
    language = _text()
    repeat = serializers.IntegerField()
    wording = _text()
    text = _text("Null once it is erased.", allow_null=True)
    links = serializers.ListField(child=_text())
    invalid = _text()
    verdict = _text("People's outcome. Empty if they gave none.")
    error = _text()
    in_score = serializers.BooleanField(help_text="False if a verdict would be no random check.")
    model_outcome = _text("A model's label, which is no verdict.", source="label")
    claim = _text("What a judge found wrong.")
    fact = _text("The reference fact that it contradicts.")


class ResultsViewSet(ShowsResults, AuditViewSet[Observation]):
    queryset = Observation.objects.none()
    filter_backends = ()

    @extend_schema(parameters=[ScopeSerializer], responses=ResultsSerializer)
    def overview(self, request: Request, slug: str) -> Response:
        """What the audit has found, in sentences."""
        return Response(ResultsSerializer(_about(self._results(ScopeSerializer))).data)

    @extend_schema(
        parameters=[OpenApiParameter("table", location="path", enum=TABLES), ScopeSerializer],
        responses=ResultTableSerializer,
    )
    def table(self, request: Request, slug: str, table: str) -> Response:
        """What one chart draws."""
        results = self._results(ScopeSerializer)
        columns, rows = results.table(known(table, TABLES))
        named = [dict(zip(columns, row, strict=True)) for row in rows]
        return Response(ResultTableSerializer(_about(results) | {"rows": named}).data)

    @extend_schema(parameters=[PlaceSerializer], responses=ResultAnswerSerializer(many=True))
    def answers(self, request: Request, slug: str) -> Response:
        """The answers behind a question audit's figure, as far as you may read them."""
        results = self._results(PlaceSerializer)
        assert isinstance(results, QuestionResults)
        behind = Behind(results)
        found = behind.answers if results.board else Observation.objects.none()
        page = behind.described(self.paginate_queryset(behind.with_texts(found)) or [])
        return self.get_paginated_response(ResultAnswerSerializer(page, many=True).data)

    def _results(self, kind: type[ScopeSerializer]) -> Results:
        return results_for(self.actor, self.audit, **self.asked(kind))


def _about(results: Results) -> dict[str, Any]:
    computed_at, stale = results.freshness
    about = {"computed_at": computed_at, "stale": stale, "wave": None, "entity": None}
    return about | results.scope | {"headline": results.headline}
