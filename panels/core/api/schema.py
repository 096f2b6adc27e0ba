"""The OpenAPI schema: what all operations have in common, and decorators for frequent replies."""

from collections.abc import Callable
from typing import Any, TypeVar

from drf_spectacular import openapi
from drf_spectacular.utils import OpenApiParameter, OpenApiResponse, extend_schema
from rest_framework import serializers

from panels.core.api import idempotency
from panels.core.api.problems import MEDIA_TYPE, ProblemSerializer
from panels.core.api.serializers import JobSerializer
from panels.tables.writing import MEDIA_TYPES

Method = TypeVar("Method", bound=Callable[..., Any])

STARTED = {202: JobSerializer}
FILE = {(200, "*/*"): bytes}
PROBLEMS = {
    "4XX": "Refused. `detail` says why.",
    "5XX": "A fault of the server.",
}
IDEMPOTENCY_KEY = OpenApiParameter(
    idempotency.HEADER,
    {"type": "string", "minLength": 1, "maxLength": idempotency.LONGEST},
    OpenApiParameter.HEADER,
    description="A random text. Sending the request again with it gives the first reply.",
)


def export_schema(*parameters: Any, filters: bool = False) -> Callable[[Method], Method]:
    """For a table as a file, at `export/<extension>`."""
    extension = OpenApiParameter("extension", location="path", enum=list(MEDIA_TYPES))
    return extend_schema(responses=FILE, parameters=[extension, *parameters], filters=filters)


class AutoSchema(openapi.AutoSchema):
    def get_tags(self) -> list[str]:
        """An audit's parts are groups of their own."""
        words = self.path.removeprefix("/api/v1/").removeprefix("audits/{slug}/").split("/")
        return [words[0] or ("audits" if "audits" in self.path else "index")]

    def get_override_parameters(self) -> list[Any]:
        return [IDEMPOTENCY_KEY] if self.method == "POST" else []

    def map_parsers(self) -> list[Any]:
        fields = _fields(self.get_request_serializer())
        has_file = any(isinstance(getattr(f, "child", f), serializers.FileField) for f in fields)
        return ["application/json", *["multipart/form-data"] * has_file]

    def _get_response_bodies(self, direction: Any = "response") -> Any:
        replies = super()._get_response_bodies(direction)
        for status, description in PROBLEMS.items():
            problem = OpenApiResponse(ProblemSerializer, description)
            replies[status] = self._get_response_for_code(problem, status, [MEDIA_TYPE])  # type: ignore[no-untyped-call]
        return replies


def _fields(body: Any) -> list[Any]:
    return list(getattr(body() if isinstance(body, type) else body, "fields", {}).values())
