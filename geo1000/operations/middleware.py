"""What holds for every request, whichever server or proxy it came through."""

import sys
from collections.abc import Callable
from contextlib import suppress
from http import HTTPStatus
from typing import Any

from django.conf import settings
from django.contrib.humanize.templatetags.humanize import intcomma
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import render
from django.utils.deprecation import MiddlewareMixin
from django.utils.translation import gettext as _

from panels.audits.models import ApiToken
from panels.core import disk
from panels.core.api import problems
from panels.core.database.sqlite import is_busy
from panels.fieldwork import evidence
from panels.tables.limits import MB

Handler = Callable[[HttpRequest], HttpResponseBase]
# The header by which the web server says that it had no room for the body.
BODY_DROPPED = "BODY_DROPPED"


def site_scheme(respond: Handler) -> Handler:
    """The site never ends TLS itself: unless a trusted proxy says otherwise, its address tells."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        if settings.SECURE_SSL_REDIRECT:
            request.META["wsgi.url_scheme"] = "https"
        return respond(request)

    return middleware


def private_by_default(respond: Handler) -> Handler:
    """No browser or proxy keeps a response, unless its view allows it."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        response = respond(request)
        response.setdefault("Cache-Control", "private, no-store")
        return response

    return middleware


class SizeLimit(MiddlewareMixin):
    """Refuses what is too large for the site or for its disk.

    It goes by the stated length, before the check against forged requests reads the body.
    """

    def process_view(self, request: HttpRequest, *_view: Any) -> HttpResponse | None:
        length = request.META.get("CONTENT_LENGTH", "")
        if not length and "HTTP_TRANSFER_ENCODING" in request.META:
            # Django would take the body for empty.
            detail = _("Send the request with a Content-Length header.")
            return _refusal(request, HTTPStatus.LENGTH_REQUIRED, detail)
        if length.isdecimal() and int(length) > (limit := _limit(request, int(length))):
            detail = _("This is larger than %(limit)s MB, so nothing was saved.")
            detail %= {"limit": intcomma(limit // MB)}
            return _refusal(request, HTTPStatus.REQUEST_ENTITY_TOO_LARGE, detail)
        has_files = request.content_type == "multipart/form-data" and length.isdecimal()
        if BODY_DROPPED in request.headers or (has_files and not disk.has_room(int(length))):
            return _no_room(request)
        return None

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        return _explained(request, error)


def server_error(request: HttpRequest) -> HttpResponse:
    """Also meets what fails outside a view, such as reading an upload or saving a session."""
    return _explained(request, sys.exception()) or problems.server_error(request)


def _explained(request: HttpRequest, error: BaseException | None) -> HttpResponse | None:
    if disk.is_full(error):
        for handler in request.upload_handlers:
            with suppress(OSError):
                handler.upload_interrupted()  # removes its temporary file
        return _no_room(request)
    if is_busy(error):
        detail = _("The site is busy. Send this again in a minute.")
        return _refusal(request, HTTPStatus.SERVICE_UNAVAILABLE, detail)
    return None


def _no_room(request: HttpRequest) -> HttpResponse:
    return _refusal(request, HTTPStatus.INSUFFICIENT_STORAGE, str(disk.NO_ROOM))


def _limit(request: HttpRequest, length: int) -> int:
    text: int = settings.DATA_UPLOAD_MAX_MEMORY_SIZE
    if request.content_type != "multipart/form-data":
        return text
    capture = text + evidence.MOST_FILES * evidence.FILE_BYTES
    if length > capture and _is_known(request):
        return max(capture, settings.MAX_UPLOAD_SIZE)
    return capture


def _is_known(request: HttpRequest) -> bool:
    key = request.headers.get("Authorization", "").partition(" ")[2].strip()
    return request.user.is_authenticated or ApiToken.find(key) is not None


def _refusal(request: HttpRequest, status: HTTPStatus, detail: str) -> HttpResponse:
    if problems.is_for_api(request):
        return problems.plain_problem(status, detail)
    return render(request, "operations/refused.html", {"detail": detail}, status=status)
