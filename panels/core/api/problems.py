"""The API's one error shape (RFC 9457)."""

import logging
from collections.abc import Iterator
from dataclasses import asdict
from http import HTTPStatus
from typing import Any

from django.contrib.auth.decorators import login_not_required
from django.core.exceptions import NON_FIELD_ERRORS
from django.core.exceptions import ValidationError as ModelValidationError
from django.db import OperationalError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.utils.translation import gettext as _
from django.views import defaults
from django.views.decorators.csrf import csrf_exempt
from drf_spectacular.utils import extend_schema_serializer
from rest_framework import serializers
from rest_framework.exceptions import ValidationError
from rest_framework.fields import get_error_detail
from rest_framework.response import Response
from rest_framework.views import exception_handler

from panels.core import disk
from panels.core.errors import Refused
from panels.tables.faults import BadInput

MEDIA_TYPE = "application/problem+json"
NOT_FOUND = "Not found."

logger = logging.getLogger(__name__)


class FieldErrorSerializer(serializers.Serializer[Any]):
    field = serializers.CharField(help_text="A dotted path. Empty for the body as a whole.")
    message = serializers.CharField()


@extend_schema_serializer(many=False)
class ProblemSerializer(serializers.Serializer[Any]):
    """Every error has this shape (RFC 9457)."""

    title = serializers.CharField()
    status = serializers.IntegerField()
    detail = serializers.CharField(help_text="For people. Its words may change.")
    errors: Any = FieldErrorSerializer(many=True, required=False)
    faults = serializers.ListField(
        child=serializers.DictField(),
        required=False,
        help_text="What is wrong in a file, and where.",
    )
    rule = serializers.CharField(
        required=False, allow_null=True, help_text="The rule of the standard that forbids this."
    )


def as_problem(error: Exception, context: dict[str, Any]) -> Response | None:
    if isinstance(error, ModelValidationError):
        error = ValidationError(get_error_detail(error))
    if isinstance(error, ValidationError):
        errors = list(_field_errors(error.detail))
        detail = " ".join(f"{e['field']}: {e['message']}".removeprefix(": ") for e in errors)
        return _problem(Response(status=HTTPStatus.BAD_REQUEST), detail, errors=errors)
    if isinstance(error, BadInput):
        faults = [asdict(fault) for fault in error.faults]
        return _problem(Response(status=HTTPStatus.BAD_REQUEST), str(error), faults=faults)
    if isinstance(error, Refused):
        return _problem(Response(status=HTTPStatus.CONFLICT), str(error), rule=error.rule)
    if isinstance(error, OperationalError) and not disk.is_full(error):
        logger.warning("The database is busy or away.", exc_info=error)
        busy = Response(status=HTTPStatus.SERVICE_UNAVAILABLE, headers={"Retry-After": "30"})
        return _problem(busy, _("The site is busy. Send this again in a minute."))
    response = exception_handler(error, context)
    if response is None:
        return None
    # What is missing and what is hidden must read alike.
    hidden = response.status_code == HTTPStatus.NOT_FOUND
    return _problem(response, NOT_FOUND if hidden else response.data["detail"])


def is_for_api(request: HttpRequest) -> bool:
    return request.path.startswith("/api/")


def plain_problem(status: HTTPStatus, detail: str) -> JsonResponse:
    """For what goes wrong outside an endpoint."""
    return JsonResponse(_body(status, detail), status=status, content_type=MEDIA_TYPE)


@csrf_exempt
@login_not_required
def unknown_address(request: HttpRequest) -> HttpResponse:
    """A route of its own, or Django would redirect a POST that lacks its slash, and lose it."""
    lacks_slash = not request.path.endswith("/")
    detail = _("Not found. Does the address lack its last slash?") if lacks_slash else NOT_FOUND
    return plain_problem(HTTPStatus.NOT_FOUND, detail)


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    if not is_for_api(request):
        return defaults.bad_request(request, exception)
    detail = _("The request is malformed, has too many parts, or names another host.")
    return plain_problem(HTTPStatus.BAD_REQUEST, detail)


def server_error(request: HttpRequest) -> HttpResponse:
    if not is_for_api(request):
        return defaults.server_error(request)
    detail = _("Something went wrong on the server. The operator can find the cause in its log.")
    return plain_problem(HTTPStatus.INTERNAL_SERVER_ERROR, detail)


def _problem(response: Response, detail: str, **extensions: Any) -> Response:
    response.data = _body(HTTPStatus(response.status_code), detail) | extensions
    response.content_type = MEDIA_TYPE
    return response


def _body(status: HTTPStatus, detail: str) -> dict[str, Any]:
    return {"title": status.phrase, "status": status.value, "detail": detail}


def _field_errors(detail: Any, field: str = "") -> Iterator[dict[str, str]]:
    if isinstance(detail, str):
        yield {"field": field, "message": detail}
        return
    for key, inner in detail.items() if isinstance(detail, dict) else enumerate(detail):
        is_field = key not in (NON_FIELD_ERRORS, "non_field_errors") and not (
            isinstance(detail, list) and isinstance(inner, str)
        )
        yield from _field_errors(inner, f"{field}.{key}".lstrip(".") if is_field else field)
