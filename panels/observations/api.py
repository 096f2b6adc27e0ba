from http import HTTPStatus
from typing import Any

from django.http import FileResponse, Http404, StreamingHttpResponse
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import mixins
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from panels.audits.models import Snapshot
from panels.audits.permissions import Permission
from panels.audits.web import AuditViewSet
from panels.collecting.runs.answers import receipt_of
from panels.collecting.runs.api import ReceiptSerializer
from panels.core.api.schema import FILE, export_schema
from panels.core.imports.api import import_schema, respond
from panels.core.imports.base import Import
from panels.fieldwork.funnel import stored_funnel
from panels.fieldwork.models import Observation, ValidityCheck
from panels.fieldwork.tags import set_tags
from panels.fieldwork.validity import check_validity, decide_request, revision_of
from panels.observations import exports, serializers
from panels.observations.filters import ObservationFilter
from panels.observations.history import history
from panels.observations.imports.answers import import_for
from panels.observations.imports.labels import LabelImport
from panels.observations.imports.ratings import RatingImport
from panels.observations.listing import NewestFirst, describe
from panels.observations.web import Blinded


class ObservationViewSet(Blinded, AuditViewSet[Observation]):
    """The observations that you may see, newest first. A page can be short, and have a `next`."""

    write_permission = Permission.READ_FIELDWORK
    queryset = Observation.objects.none()
    serializer_class = serializers.ObservationSerializer
    filterset_class = ObservationFilter
    pagination_class = NewestFirst
    lookup_url_kwarg = "key"

    @property
    def filters(self) -> ObservationFilter:
        return ObservationFilter.within(self.visibility, self.request.query_params).require_valid()

    def get_object(self) -> Observation:
        return get_object_or_404(self.visibility.observations, pk=self.kwargs["key"])

    def list(self, request: Request, slug: str) -> Response:
        pages = NewestFirst()
        # The rows are plain values already; a serializer would double the page's time.
        return pages.get_paginated_response(pages.rows(self.filters, request))

    @extend_schema(responses=serializers.WholeObservationSerializer)
    def retrieve(self, request: Request, slug: str, key: int) -> Response:
        observation = self.get_object()
        revision = revision_of(observation)
        whole = describe(self.visibility, [key])[0] | {
            "revision": revision,
            "evidence": observation.evidence.order_by("pk"),
            "history": history(self.visibility, observation),
        }
        shown = serializers.WholeObservationSerializer(whole).data
        return Response({name: value for name, value in shown.items() if name in whole})

    @extend_schema(
        request=serializers.ValiditySerializer, responses={201: serializers.ValidityCheckSerializer}
    )
    @action(["post"], detail=True)
    def validity(self, request: Request, slug: str, key: int) -> Response:
        """After a verdict, a change is `requested` and waits for a reviewer."""
        observation, given = self.get_object(), self.sent(serializers.ValiditySerializer)
        check = check_validity(observation, **given, actor=self.actor)
        return Response(serializers.ValidityCheckSerializer(check).data, HTTPStatus.CREATED)

    @extend_schema(request=serializers.TagsSerializer, responses=serializers.TagsSerializer)
    @action(["put"], detail=True)
    def tags(self, request: Request, slug: str, key: int) -> Response:
        observation, given = self.get_object(), self.sent(serializers.TagsSerializer)
        return Response({"tags": set_tags(observation, given["tags"], actor=self.actor)})

    @extend_schema(responses=ReceiptSerializer)
    @action(detail=True)
    def reply(self, request: Request, slug: str, key: int) -> Response:
        """Of an answer that was collected through an API: its tokens, cost and raw reply."""
        if receipt := receipt_of(self.get_object()):
            return Response(ReceiptSerializer(receipt).data)
        raise Http404

    @extend_schema(responses=FILE)
    @action(detail=True, url_path="evidence/<slug:digest>")
    def evidence(self, request: Request, slug: str, key: int, digest: str) -> FileResponse:
        return self.evidence_file(key, digest)

    @export_schema(filters=True)
    @action(detail=False, url_path="export/<str:extension>")
    def export(self, request: Request, slug: str, extension: str) -> StreamingHttpResponse:
        """All that match, as `csv`, `xlsx` or `json`."""
        return exports.export_observations(self.filters, extension)

    @export_schema(filters=True)
    @action(detail=False, url_path="export-ratings/<str:extension>")
    def export_ratings(self, request: Request, slug: str, extension: str) -> StreamingHttpResponse:
        """The ratings behind the verdicts of all that match, as `csv`, `xlsx` or `json`."""
        self.require(Permission.READ_HISTORY)
        return exports.export_ratings(self.filters, extension)

    @import_schema(serializers.ObservationImportSerializer)
    @action(["post"], detail=False, url_path="import", url_name="import")
    def import_observations(self, request: Request, slug: str) -> Response:
        """Add observations, or a question audit's answers, from a file.

        In a population audit, map `outcome` to null if the file has none.
        """
        return self._import(import_for(self.audit), serializers.ObservationImportSerializer)

    @import_schema(serializers.RecordImportSerializer)
    @action(["post"], detail=False, url_path="import-ratings")
    def import_ratings(self, request: Request, slug: str) -> Response:
        """Add ratings of stored observations from a file."""
        return self._import(RatingImport, serializers.RecordImportSerializer)

    @import_schema(serializers.RecordImportSerializer)
    @action(["post"], detail=False, url_path="import-labels")
    def import_labels(self, request: Request, slug: str) -> Response:
        """Add a model's labels of stored observations from a file."""
        return self._import(LabelImport, serializers.RecordImportSerializer)

    def _import(
        self, kind: type[Import], options: type[serializers.RecordImportSerializer]
    ) -> Response:
        self.require(Permission.MANAGE)
        return respond(self, kind, options, slug=self.audit.slug)


class RemovalViewSet(Blinded, mixins.ListModelMixin, AuditViewSet[ValidityCheck]):
    """Changes of validity that came after a verdict, and wait for a reviewer."""

    permission = Permission.READ_HISTORY
    write_permission = Permission.REVIEW
    queryset = ValidityCheck.objects.select_related("made_by", "note")
    serializer_class = serializers.ValidityCheckSerializer
    lookup_url_kwarg = "key"

    def filter_queryset(self, queryset: Any) -> Any:
        return queryset & self.visibility.removals

    @extend_schema(
        request=serializers.RemovalDecisionSerializer,
        responses={201: serializers.ValidityCheckSerializer},
    )
    @action(["post"], detail=True)
    def decision(self, request: Request, slug: str, key: int) -> Response:
        asked = get_object_or_404(self.visibility.requests, pk=key)
        given = self.sent(serializers.RemovalDecisionSerializer)
        check = decide_request(asked, **given, actor=self.actor)
        return Response(self.get_serializer(check).data, HTTPStatus.CREATED)


class FunnelViewSet(AuditViewSet[Snapshot]):
    permission = Permission.READ_FIELDWORK
    queryset = Snapshot.objects.all()
    serializer_class = serializers.FunnelSerializer

    @action(detail=False)
    def funnel(self, request: Request, slug: str) -> Response:
        """How far each cell has come from planned to judged, with no outcomes."""
        funnel = stored_funnel(self.audit)
        return Response(funnel | {"cells": funnel["cells"].to_dicts()})
