from django_filters import CharFilter, FilterSet, NumberFilter
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from panels.audits.design.bases.api import ExportMixin, RecordViewSet
from panels.audits.design.bases.imports import respond_to_import
from panels.audits.facts.forms import FactFields
from panels.audits.facts.tables import FactImport, export_facts
from panels.audits.models import ReferenceFact
from panels.audits.models.fact import Facts
from panels.core.api.serializers import RecordSerializer
from panels.core.imports.api import import_schema


def question_names() -> serializers.ListField:
    return serializers.ListField(
        child=serializers.CharField(), required=False, help_text="Short names. Empty means all."
    )


class ReferenceFactSerializer(RecordSerializer[ReferenceFact]):
    entity = serializers.IntegerField(
        source="entity_id", min_value=1, max_value=2**63 - 1, allow_null=True, required=False
    )
    questions = question_names()
    last_day = serializers.DateField(
        read_only=True, allow_null=True, help_text="`valid_until`, or the day before it changed."
    )

    class Meta:
        model = ReferenceFact
        read_only_fields = ["supersedes", "series", "amendment"]
        fields = ["id", "revision", *FactFields.Meta.fields, "last_day", *read_only_fields]


class FactFilter(FilterSet):  # type: ignore[misc]
    entity = NumberFilter(min_value=1, max_value=2**63 - 1)
    question = CharFilter(method="tied_to", help_text="The short name of a question.")

    class Meta:
        model = ReferenceFact
        fields = ["country", "language"]

    def tied_to(self, facts: Facts, _name: str, question: str) -> Facts:
        return facts.tied_to(question)


class ReferenceFactViewSet(ExportMixin, RecordViewSet):
    """What answers are judged against."""

    queryset = ReferenceFact.objects.with_periods()
    serializer_class = ReferenceFactSerializer
    filterset_class = FactFilter
    table = staticmethod(export_facts)

    @import_schema()
    @action(["post"], detail=False, url_path="import", url_name="import")
    def import_facts(self, request: Request, slug: str) -> Response:
        """A table of fact and source, into a draft."""
        return respond_to_import(self, FactImport)
