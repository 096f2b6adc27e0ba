from typing import Any

from django.http.response import HttpResponseBase
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from geo1000.publishing.models import Timestamp
from geo1000.publishing.public.views import token_download
from geo1000.publishing.timestamps import actions
from panels.audits.permissions import Permission
from panels.audits.web import AuditViewSet
from panels.core.api.endpoints import started
from panels.core.api.schema import STARTED


class AskForTimestampSerializer(serializers.Serializer[Any]):
    design = serializers.IntegerField(required=False, help_text="A version of the design, or")
    card = serializers.IntegerField(required=False, help_text="a version of the card.")


class TimestampSerializer(serializers.ModelSerializer[Timestamp]):
    design = serializers.IntegerField(source="design.number", allow_null=True)
    card = serializers.IntegerField(source="card.version", allow_null=True)

    class Meta:
        model = Timestamp
        fields = ["id", "design", "card", "at"]


class TimestampViewSet(mixins.ListModelMixin, AuditViewSet[Timestamp]):
    """RFC 3161 timestamps on design versions and cards."""

    permission = Permission.READ_DESIGN
    queryset = Timestamp.objects.select_related("design", "card").defer(
        "design__design", "card__card_json"
    )
    serializer_class = TimestampSerializer
    lookup_url_kwarg = "number"

    @extend_schema(request=AskForTimestampSerializer, responses=STARTED)
    def create(self, request: Request, slug: str) -> Response:
        subject = actions.subject_of(self.audit, **self.sent(AskForTimestampSerializer))
        return started(actions.start_stamping(subject, actor=self.actor))

    @extend_schema(responses={(200, "application/timestamp-reply"): OpenApiTypes.BINARY})
    @action(detail=True)
    def token(self, request: Request, slug: str, number: int) -> HttpResponseBase:
        return token_download(self.get_object())
