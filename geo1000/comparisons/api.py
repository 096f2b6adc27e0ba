from dataclasses import asdict
from typing import Any

from django.core.exceptions import ValidationError
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from geo1000.comparisons.comparing import comparable_audits
from geo1000.comparisons.forms import AuditsForm, WavesForm
from panels.core.api.endpoints import Endpoint
from panels.judging.blinding import ShowsResults


class ComparisonSerializer(serializers.Serializer[Any]):
    first = serializers.CharField()
    second = serializers.CharField()
    rows = serializers.ListField(
        child=serializers.DictField(), help_text="The population score, then each language."
    )
    warnings = serializers.ListField(child=serializers.CharField())
    shared_people = serializers.IntegerField(allow_null=True)
    synthetic = serializers.BooleanField()
    stale = serializers.BooleanField()


class CompareEndpoint(ShowsResults, Endpoint[Any]):
    @extend_schema(
        responses=ComparisonSerializer,
        parameters=[
            OpenApiParameter("first", int, description="A wave; by default the last but one."),
            OpenApiParameter("second", int, description="Another wave; by default the last."),
            OpenApiParameter(
                "other",
                str,
                description="Instead of waves: an audit's `SLUG`, or its published `SLUG/vN`.",
            ),
            OpenApiParameter(
                "version", int, description="With `other`: a published version of this audit."
            ),
        ],
    )
    def get(self, request: Request, slug: str) -> Response:
        """Scores side by side. Each difference is the second less the first."""
        self.require(self.permission)
        query = request.query_params
        # A token for one audit must not read another through it.
        confined = getattr(request.auth, "audit", None)
        others = [] if confined else comparable_audits(self.actor, self.audit)
        audits = AuditsForm(self.audit, others, query)
        form = audits if audits.is_bound else WavesForm(self.audit, query)
        if not form.is_valid():
            raise ValidationError(form.errors.as_data())
        return Response(asdict(form.compare()))
