from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from geo1000.lifecycle.starting.actions import Purpose, new_audit, start_audit, start_copy
from geo1000.lifecycle.starting.imports import StudyImport
from panels.audits.creation import require_may_create
from panels.audits.design import drafts
from panels.audits.design.bases.api import DesignViewSet
from panels.audits.design.serializers import AuditSerializer
from panels.audits.models import Audit
from panels.audits.permissions import audits_for
from panels.core.api.endpoints import ViewSet, started
from panels.core.api.schema import STARTED
from panels.core.imports.api import ImportSerializer, import_schema, respond
from panels.core.lengths import longest

NOT_INHERITED = "By default the original's, but empty for another product."


def _optional(name: str, **options: Any) -> serializers.CharField:
    most = longest(Audit, name)
    return serializers.CharField(max_length=most, required=False, allow_blank=True, **options)


class CopySerializer(serializers.Serializer[Any]):
    purpose = serializers.ChoiceField(Purpose.choices)
    name = serializers.CharField(max_length=longest(Audit, "name"))
    product = _optional("product", help_text="Needed for a population audit.")
    surface = _optional("surface")
    plan = _optional("plan", help_text=NOT_INHERITED)
    masked_names = _optional("masked_names", help_text=NOT_INHERITED)


class StudySerializer(ImportSerializer):
    corrects = serializers.SlugField(
        required=False, help_text="The uploaded audit whose study this one replaces."
    )


class Audits(mixins.ListModelMixin, mixins.CreateModelMixin, ViewSet[Audit]):
    """Your audits. A new one of either kind starts with a judging guide and waves."""

    queryset = Audit.objects.none()
    serializer_class = AuditSerializer
    filterset_fields = ("kind", "study_kind")

    def get_queryset(self) -> QuerySet[Audit]:
        return audits_for(self.actor)

    def perform_create(self, serializer: Any) -> None:
        serializer.instance = start_audit(new_audit(**serializer.validated_data), actor=self.actor)

    @import_schema(StudySerializer)
    def upload(self, request: Request) -> Response:
        """Store a zipped study as a read-only audit. The job's result names its slug."""
        require_may_create(self.actor)
        return respond(self, StudyImport, StudySerializer)


class AuditDetail(DesignViewSet, mixins.RetrieveModelMixin, mixins.UpdateModelMixin):
    serializer_class = AuditSerializer

    def get_object(self) -> Audit:
        return self.audit

    def perform_update(self, serializer: Any) -> None:
        drafts.save_audit(serializer.filled(), actor=self.actor)

    @extend_schema(request=CopySerializer, responses=STARTED)
    def copy(self, request: Request, slug: str) -> Response:
        """A draft with this audit's team and its design as amended. The job names its slug."""
        return started(start_copy(self.audit, **self.sent(CopySerializer), actor=self.actor))
