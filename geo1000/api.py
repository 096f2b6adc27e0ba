"""The API as a whole: its index, its schema and its browsable reference."""

from functools import cache
from typing import Any

from django.contrib.auth.decorators import login_not_required
from django.utils import translation
from django.views.generic import TemplateView
from drf_spectacular.generators import SchemaGenerator
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from panels.core.api.endpoints import Endpoint
from panels.core.keys import site_link

STARTS = {
    "schema": "schema",
    "docs": "docs",
    "audits": "audits",
    "cards": "card-list",
    "judging": "judging-queue",
    "evaluations": "evaluation-list",
}


class CallerSerializer(serializers.Serializer[Any]):
    id = serializers.IntegerField()
    name = serializers.CharField()
    email = serializers.CharField()
    may_create_audits = serializers.BooleanField()


class IndexSerializer(serializers.Serializer[Any]):
    user = CallerSerializer(allow_null=True)
    links = serializers.DictField(child=serializers.URLField())


class Index(Endpoint[Any]):
    permission_classes = ()
    serializer_class = IndexSerializer

    def get(self, request: Request) -> Response:
        """Who you are, and where to start."""
        user = request.user if request.user.is_authenticated else None
        links = {name: site_link(f"api:{route}") for name, route in STARTS.items()}
        return Response(self.get_serializer({"user": user, "links": links}).data)


@cache
def openapi_schema() -> Any:
    """Kept, since anyone may ask for it and it takes a second to work out."""
    with translation.override("en"):
        return SchemaGenerator().get_schema(public=True)  # type: ignore[no-untyped-call]


class Schema(Endpoint[Any]):
    permission_classes = ()
    schema = None

    def get(self, request: Request) -> Response:
        return Response(openapi_schema())


reference = login_not_required(TemplateView.as_view(template_name="api/reference.html"))
