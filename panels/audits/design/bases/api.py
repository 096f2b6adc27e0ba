"""Endpoints for design records."""

from collections.abc import Callable
from http import HTTPStatus
from typing import Any, ClassVar

from django.core.exceptions import ValidationError
from django.http import StreamingHttpResponse
from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from panels.audits.design import drafts
from panels.audits.permissions import Permission
from panels.audits.web import AuditViewSet
from panels.core.api.schema import export_schema
from panels.core.api.serializers import RevisionSerializer


class BulkSerializer(serializers.Serializer[Any]):
    """Further fields are the changes."""

    revisions = serializers.DictField(
        child=serializers.IntegerField(min_value=0),
        help_text="For the code or tag of each record to change, the revision that was read.",
    )


class DesignViewSet(AuditViewSet[Any]):
    permission = Permission.READ_DESIGN


class ExportMixin(DesignViewSet):
    table: ClassVar[Callable[..., StreamingHttpResponse]]

    @export_schema()
    @action(detail=False, url_path="export/<extension>")
    def export(self, request: Request, slug: str, extension: str) -> StreamingHttpResponse:
        return self.table(self.audit, extension)


class EditViewSet(
    DesignViewSet, mixins.ListModelMixin, mixins.RetrieveModelMixin, mixins.UpdateModelMixin
):
    save: ClassVar[Callable[..., None]] = staticmethod(drafts.save_record)

    def perform_update(self, serializer: Any) -> None:
        self.save(serializer.filled(audit=self.audit), actor=self.actor)

    def as_read(self, revisions: dict[str, int]) -> list[Any]:
        records = {getattr(record, self.lookup_field): record for record in self.get_queryset()}
        if unknown := sorted(revisions.keys() - records.keys()):
            message = _("These are not in the registry: %(codes)s.")
            raise ValidationError({"revisions": message % {"codes": ", ".join(unknown[:20])}})
        for key, revision in revisions.items():
            records[key].revision = revision
        return [records[key] for key in revisions]


class RemoveMixin(EditViewSet):
    remove: ClassVar[Callable[..., None]] = staticmethod(drafts.delete_record)

    @extend_schema(parameters=[RevisionSerializer])
    def destroy(self, request: Request, **kwargs: Any) -> Response:
        record = self.get_object()
        record.revision = self.asked(RevisionSerializer)["revision"]
        self.remove(record, actor=self.actor)
        return Response(status=HTTPStatus.NO_CONTENT)


class RecordViewSet(RemoveMixin, mixins.CreateModelMixin):
    def perform_create(self, serializer: Any) -> None:
        self.perform_update(serializer)
