"""Every form acts once: a double click or a reload gets the reply to the first post again.

Each page has a CSRF token of its own. So the same token with the same values is a repeat, while a
corrected form, or one opened anew, is not.

The claim commits before the view runs, so that no lock is held while a password is hashed or a
file is read. A crash can therefore leave a claim without a reply, but nothing is done twice.
"""

import logging
import time
from collections.abc import Callable
from copy import copy
from datetime import timedelta
from http import HTTPStatus
from typing import Any

from django.conf import settings
from django.db import DatabaseError
from django.http import HttpRequest, HttpResponse, HttpResponseBase, HttpResponseRedirect
from django.middleware.csrf import CSRF_TOKEN_LENGTH
from django.shortcuts import render
from django.utils import timezone
from django.utils.deprecation import MiddlewareMixin

from panels.core.api.idempotency import UNDER_WAY, Claim, fingerprint
from panels.core.models import KeptReply

PATIENCE = timedelta(minutes=2)
PAUSE_SECONDS = 0.1

View = Callable[..., HttpResponseBase]

logger = logging.getLogger(__name__)


class Receipt(HttpResponse):
    """A page that says that its form has acted, where other forms redirect."""


class ActOnce(MiddlewareMixin):
    """It stands outside the session and CSRF middleware, since signing in changes their cookies.

    A view whose action knows a repeat by itself says `repeatable = True`, and is spared two writes.
    """

    def process_view(
        self, request: HttpRequest, view: View, args: Any, kwargs: Any
    ) -> HttpResponseBase | None:
        if not _is_form(request, view):
            return None
        sent = fingerprint(request.get_full_path(), request.POST, request.FILES)
        claim = Claim(["form", sent], sent, request.user.pk)
        while (first := _ended(claim)) is None:
            if getattr(view, "login_required", True) and not request.user.is_authenticated:
                return None
            if claim.take():
                vars(request)["claim"] = claim
                return None
        if first.sealed in ("", UNDER_WAY):
            return render(request, "forms/sent_already.html", {"acted": not first.sealed})
        reply = claim.reply_in(first)
        # A browser drops the reply to the first of two clicks, and with it any new cookies.
        if reply["browser"] == _browser(request):
            vars(request)["missed_cookies"] = reply["cookies"]
        if reply["location"]:
            return HttpResponseRedirect(reply["location"])
        if request.user.pk != first.actor_id:
            return None  # for the checks that follow to refuse
        # A receipt is only for someone who may still open its form.
        opening = copy(request)
        opening.method = "GET"
        door = view(opening, *args, **kwargs)
        return HttpResponse(reply["page"]) if door.status_code == HTTPStatus.OK else door

    def process_response(self, request: HttpRequest, response: HttpResponseBase) -> Any:
        for cookie in vars(request).get("missed_cookies", ()):
            response.cookies.load(cookie)
        if claim := vars(request).get("claim"):
            try:
                _settle(claim, request, response)
            except DatabaseError:
                # The person must still learn how their form fared.
                logger.exception("The reply to a form was not kept.")
        return response


def _is_form(request: HttpRequest, view: View) -> bool:
    return (
        request.method == "POST"
        and settings.CSRF_COOKIE_NAME in request.COOKIES  # or it is refused unread
        and not getattr(view, "csrf_exempt", False)
        and not getattr(getattr(view, "view_class", None), "repeatable", False)
        and len(request.POST.get("csrfmiddlewaretoken", "")) == CSRF_TOKEN_LENGTH
    )


def _ended(claim: Claim) -> KeptReply | None:
    """An earlier post's row, once that post has ended. None if it was refused, or there is none."""
    while (first := claim.stored.first()) and first.sealed == UNDER_WAY:
        if timezone.now() - first.made_at > PATIENCE:
            break
        time.sleep(PAUSE_SECONDS)
    return first


def _settle(claim: Claim, request: HttpRequest, response: HttpResponseBase) -> None:
    if not isinstance(response, HttpResponseRedirect | Receipt):
        claim.give_up()
        return
    claim.keep(
        {
            "location": response.get("Location"),
            "page": response.text,
            "browser": _browser(request),
            "cookies": [cookie.OutputString() for cookie in response.cookies.values()],
        }
    )


def _browser(request: HttpRequest) -> str | None:
    """It changes at each sign-in."""
    return request.COOKIES.get(settings.CSRF_COOKIE_NAME)
