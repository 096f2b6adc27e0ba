"""The API's one error shape (RFC 9457)."""

from collections.abc import Iterator
from dataclasses import asdict
from http import HTTPStatus
from typing import Any

from django.core.exceptions import NON_FIELD_ERRORS
from django.core.exceptions import ValidationError as ModelValidationError
from rest_framework.exceptions import ValidationError
from rest_framework.fields import get_error_detail
from rest_framework.response import Response
from rest_framework.views import exception_handler

from panels.core.errors import Refused
from panels.method.faults import BadInput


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
    response = exception_handler(error, context)
    if response is None:
        return None
    # What is missing and what is hidden must read alike.
    hidden = response.status_code == HTTPStatus.NOT_FOUND
    return _problem(response, "Not found." if hidden else response.data["detail"])


def _problem(response: Response, detail: str, **extensions: Any) -> Response:
    status = HTTPStatus(response.status_code)
    response.data = {"title": status.phrase, "status": status.value, "detail": detail, **extensions}
    response.content_type = "application/problem+json"
    return response


def _field_errors(detail: Any, field: str = "") -> Iterator[dict[str, str]]:
    if isinstance(detail, str):
        yield {"field": field, "message": detail}
        return
    for key, inner in detail.items() if isinstance(detail, dict) else enumerate(detail):
        is_field = key not in (NON_FIELD_ERRORS, "non_field_errors") and not (
            isinstance(detail, list) and isinstance(inner, str)
        )
        yield from _field_errors(inner, f"{field}.{key}".lstrip(".") if is_field else field)
