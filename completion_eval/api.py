from typing import Any

from django.db.models import QuerySet
from django.http import FileResponse
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import mixins
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from completion_eval import access, actions, exports, reports, serializers
from completion_eval.history import history_of
from completion_eval.imports import import_for
from completion_eval.models import Evaluation
from panels.core.api.endpoints import ViewSet
from panels.core.api.paging import OnePage
from panels.core.api.schema import FILE, export_schema
from panels.core.errors import Refused
from panels.core.imports.api import import_schema, respond


class EvaluationViewSet(
    mixins.CreateModelMixin,
    mixins.ListModelMixin,
    mixins.RetrieveModelMixin,
    ViewSet[Evaluation],
):
    """Your own evaluations, and those of the audits whose results you may read."""

    queryset = Evaluation.objects.none()
    serializer_class = serializers.EvaluationSerializer
    filterset_fields = ["kind"]

    def get_queryset(self) -> QuerySet[Evaluation]:
        return access.evaluations_for(self.actor).prefetch_related("files")

    def perform_create(self, serializer: Any) -> None:
        actions.create_evaluation(serializer.filled(), actor=self.actor)

    @extend_schema(request=serializers.EvaluationChangeSerializer)
    def partial_update(self, request: Request, pk: int) -> Response:
        change = self.checked(
            serializers.EvaluationChangeSerializer, instance=self._changeable(), partial=True
        )
        reason = change.validated_data.pop("reason", "")
        actions.change_evaluation(change.filled(), actor=self.actor, reason=reason)
        return self.retrieve(request)

    @import_schema(serializers.ResultsImportSerializer)
    @action(["POST"], detail=True)
    def files(self, request: Request, pk: int) -> Response:
        """Add results. The first file of a TREC evaluation is its judgments."""
        kind = import_for(self._changeable())
        return respond(self, kind, serializers.ResultsImportSerializer, pk=pk)

    @extend_schema(responses=FILE)
    @action(["GET"], detail=True, url_path="files/<int:file>")
    def original(self, request: Request, pk: int, file: int) -> FileResponse:
        """A file as it was uploaded."""
        return exports.original(get_object_or_404(self.get_object().files, pk=file))

    @extend_schema(request=serializers.WithdrawalSerializer)
    @action(["POST"], detail=True, url_path="files/<int:file>/withdraw")
    def withdraw(self, request: Request, pk: int, file: int) -> Response:
        """Take a file out of the report. It stays stored."""
        stored = get_object_or_404(self._changeable().files, pk=file)
        actions.withdraw_file(
            stored, actor=self.actor, **self.sent(serializers.WithdrawalSerializer)
        )
        return self.retrieve(request)

    @extend_schema(parameters=[serializers.ReportQuerySerializer], responses=OpenApiTypes.OBJECT)
    @action(["GET"], detail=True)
    def report(self, request: Request, pk: int) -> Response:
        """Every figure, with paired comparisons."""
        return Response(self._report())

    @export_schema(serializers.ReportQuerySerializer)
    @action(["GET"], detail=True, url_path="export/<slug:extension>")
    def export(self, request: Request, pk: int, extension: str) -> HttpResponseBase:
        """The report as a csv, xlsx or json file."""
        return exports.download(f"evaluation-{pk}", extension, self._report())

    @extend_schema(responses=serializers.EvaluationEventSerializer(many=True))
    @action(["GET"], detail=True, pagination_class=OnePage)
    def history(self, request: Request, pk: int) -> Response:
        """Who changed the rule or the files, when and why."""
        events = history_of(self.get_object())
        return self.listed(events, serializers.EvaluationEventSerializer)

    def _changeable(self) -> Evaluation:
        evaluation = self.get_object()
        access.require_change(self.actor, evaluation)
        return evaluation

    def _report(self) -> dict[str, Any]:
        report = reports.report_of(
            self.get_object(), **self.asked(serializers.ReportQuerySerializer)
        )
        if report is None:
            raise Refused(_("There are no results yet. Add a file first."))
        return report
