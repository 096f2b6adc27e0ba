from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from geo1000.lifecycle.amendments.facts import FactAmendmentImport, add_fact
from panels.audits import policies
from panels.audits.design.bases.api import DesignViewSet
from panels.audits.facts.api import question_names
from panels.audits.models import ReferenceFact
from panels.audits.reasons import LONGEST_REASON
from panels.core.api.endpoints import started
from panels.core.api.schema import STARTED
from panels.core.imports import api as imports

# What a fact takes from the one that it corrects or follows, where the request leaves it out.
KEPT_BY_A_CORRECTION = ("entity_id", "questions", "valid_from", "valid_until")
KEPT_BY_A_CHANGE = ("entity_id", "questions", "country", "language")


def _key(**options: Any) -> serializers.IntegerField:
    return serializers.IntegerField(max_value=2**63 - 1, allow_null=True, required=False, **options)


class FactAmendmentSerializer(serializers.Serializer[Any]):
    reason = serializers.CharField(max_length=LONGEST_REASON)
    statement = serializers.CharField()
    source = serializers.CharField()  # type: ignore[assignment]
    as_of = serializers.DateField(allow_null=True, required=False)
    entity = _key(source="entity_id", min_value=1)
    questions = question_names()
    valid_from = serializers.DateField(allow_null=True, required=False)
    valid_until = serializers.DateField(allow_null=True, required=False)
    country = serializers.CharField(allow_blank=True, required=False)
    language = serializers.CharField(allow_blank=True, required=False)
    supersedes = _key(source="supersedes_id", help_text="A fact that was wrong.")
    follows = _key(help_text="A fact that changed on `valid_from`.")


class FactTableSerializer(imports.ImportSerializer):
    reason = serializers.CharField(max_length=LONGEST_REASON)


class FactAmendments(DesignViewSet):
    @extend_schema(request=FactAmendmentSerializer, responses=STARTED)
    @action(["POST"], detail=False)
    def fact(self, request: Request, slug: str) -> Response:
        """Add a reference fact. The job's result says how many answers went back to the judges."""
        sent = self.sent(FactAmendmentSerializer)
        reason, follows = sent.pop("reason"), sent.pop("follows", None)
        earlier = self.audit.referencefact_set.filter(pk=follows or sent.get("supersedes_id") or 0)
        kept = earlier.values(*(KEPT_BY_A_CHANGE if follows else KEPT_BY_A_CORRECTION)).first()
        fact = ReferenceFact(**{**(kept or {}), **sent})
        return started(add_fact(self.audit, fact, follows=follows, reason=reason, actor=self.actor))

    @imports.import_schema(FactTableSerializer)
    @action(["POST"], detail=False)
    def facts(self, request: Request, slug: str) -> Response:
        """Add, change and correct facts from a table, as one amendment."""
        policies.require_frozen(self.audit)
        return imports.respond(self, FactAmendmentImport, FactTableSerializer, slug=slug)
