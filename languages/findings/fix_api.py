from http import HTTPStatus
from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from languages.findings.fixes import remove_fix, save_fix
from languages.findings.reading import get_finding
from languages.findings.scope import Scoped
from languages.models import LONGEST_EVIDENCE, LONGEST_OWNER, Fix
from panels.audits.permissions import Permission
from panels.audits.web import AuditViewSet
from panels.core.api.serializers import RevisionSerializer
from panels.judging.blinding import ShowsResults


class FixSerializer(serializers.ModelSerializer[Fix]):
    action = serializers.CharField(allow_null=True, help_text="Null once it was erased.")

    class Meta:
        model = Fix
        fields = ["id", "fact", "entity", "owner", "action", "fixed_on", "revision"]


class FixValues(serializers.Serializer[Any]):
    owner = serializers.CharField(max_length=LONGEST_OWNER)
    action = serializers.CharField(max_length=LONGEST_EVIDENCE)
    fixed_on = serializers.DateField(allow_null=True, default=None, help_text="Null until done.")


class NewFixSerializer(FixValues):
    key = serializers.IntegerField(help_text="The finding's.")
    entity = serializers.IntegerField(allow_null=True, default=None, help_text="The finding's.")


class ChangedFixSerializer(FixValues, RevisionSerializer):
    pass


class FixViewSet(
    Scoped, ShowsResults, mixins.ListModelMixin, mixins.RetrieveModelMixin, AuditViewSet[Fix]
):
    """Who does what about a finding, and when it was done."""

    queryset = Fix.objects.select_related("note")
    serializer_class = FixSerializer
    write_permission = Permission.PLAN_FIXES
    filter_backends = ()

    @extend_schema(request=NewFixSerializer, responses={201: FixSerializer})
    def create(self, request: Request, slug: str) -> Response:
        sent = self.sent(NewFixSerializer)
        key, entity = sent.pop("key"), sent.pop("entity")
        finding = get_finding(self.sight, key, None if entity is None else str(entity))
        fix = Fix(audit=self.audit, fact=finding.fact, entity=finding.entity)
        save_fix(fix, **sent, actor=self.actor)
        return Response(FixSerializer(fix).data, HTTPStatus.CREATED)

    @extend_schema(request=ChangedFixSerializer)
    def update(self, request: Request, slug: str, pk: int) -> Response:
        fix, sent = self.get_object(), self.sent(ChangedFixSerializer)
        fix.revision = sent.pop("revision")
        save_fix(fix, **sent, actor=self.actor)
        return Response(FixSerializer(fix).data)

    def destroy(self, request: Request, slug: str, pk: int) -> Response:
        remove_fix(self.get_object(), actor=self.actor)
        return Response(status=HTTPStatus.NO_CONTENT)
