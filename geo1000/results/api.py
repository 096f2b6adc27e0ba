from typing import Any

from django.http import FileResponse
from django.http.response import HttpResponseBase
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from geo1000.cards.conformance import rule_rows
from geo1000.results.current import coverage_download, figures_for, study_download
from panels.audits.web import AuditViewSet
from panels.core.api.paging import OnePage
from panels.core.api.schema import export_schema
from panels.core.codes import choices
from panels.judging.blinding import ShowsResults
from panels.method.figures.conformance import Standing


class FiguresSerializer(serializers.Serializer[Any]):
    computed_at = serializers.DateTimeField(allow_null=True)
    stale = serializers.BooleanField(help_text="Newer changes are not counted yet.")
    card = serializers.DictField(allow_null=True)


class RuleSerializer(serializers.Serializer[Any]):
    rule = serializers.CharField()
    summary = serializers.CharField()
    held = serializers.ListField(child=serializers.CharField())
    how = serializers.CharField()
    failure_modes = serializers.ListField(child=serializers.CharField())
    standing = serializers.ChoiceField(choices(Standing))


class FiguresViewSet(ShowsResults, AuditViewSet[Any]):
    serializer_class = FiguresSerializer
    pagination_class = OnePage
    filter_backends = ()

    def figures(self, request: Request, slug: str) -> Response:
        """The card as it stands. It catches up with changes by itself."""
        return Response(self.get_serializer(figures_for(self.actor, self.audit)).data)

    @extend_schema(responses=RuleSerializer(many=True))
    def conformance(self, request: Request, slug: str) -> Response:
        """How the audit stands with each of the standard's rules, breaches first."""
        card = self.audit.study_source.figures().population_card
        rows = rule_rows(card["conformance"]) if card else []
        return self.listed(rows, RuleSerializer)

    @extend_schema(responses={(200, "application/zip"): bytes})
    def study(self, request: Request, slug: str) -> FileResponse:
        """The study behind the figures, without text or identities."""
        return study_download(self.audit, actor=self.actor)

    @extend_schema(responses=OpenApiTypes.OBJECT)
    def coverage(self, request: Request, slug: str) -> Response:
        """Unweighted coverage and accuracy. `stale` says that newer changes are not counted yet."""
        source = self.audit.study_source
        stale = source.is_stale()
        return Response((source.answer_coverage() or {"settings": {}}) | {"stale": stale})

    @export_schema()
    def export_coverage(self, request: Request, slug: str, extension: str) -> HttpResponseBase:
        return coverage_download(self.audit, extension)
