from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from panels.audits.criteria.news import news_criteria
from panels.core.codes import choices
from panels.method.vocabulary import ErrorKind


class CriterionSerializer(serializers.Serializer[Any]):
    key = serializers.CharField()
    name = serializers.CharField()
    passing = serializers.ListField(child=serializers.CharField(), help_text="Levels, best first.")
    failing = serializers.ListField(child=serializers.CharField(), help_text="Levels, best first.")
    guide = serializers.CharField(required=False, allow_blank=True)
    fails_as = serializers.ChoiceField(
        choices(ErrorKind),
        required=False,
        allow_blank=True,
        help_text="If set, an answer that fails this criterion cannot pass.",
    )


@extend_schema_field(CriterionSerializer(many=True))
class CriteriaField(serializers.JSONField):
    """The audit checks them when it is saved."""

    def to_internal_value(self, data: Any) -> Any:
        return news_criteria() if data == "news" else data
