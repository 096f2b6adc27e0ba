from typing import Any

from django.http import FileResponse
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from geo1000.workflow.figures import current_figures, study_download
from panels.audits.web import AuditViewSet
from panels.judging.results import ShowsResults


class FiguresSerializer(serializers.Serializer[Any]):
    computed_at = serializers.DateTimeField(allow_null=True)
    stale = serializers.BooleanField(help_text="Newer changes are not counted yet.")
    card = serializers.DictField(allow_null=True)


class FiguresViewSet(ShowsResults, AuditViewSet[Any]):
    serializer_class = FiguresSerializer

    def figures(self, request: Request, slug: str) -> Response:
        """The card as it stands. It catches up with changes by itself."""
        return Response(self.get_serializer(current_figures(self.audit)).data)

    @extend_schema(responses={(200, "application/zip"): bytes})
    def study(self, request: Request, slug: str) -> FileResponse:
        """The study behind the figures, without text or identities."""
        return study_download(self.audit)
