"""Pages for people with a link and no account. Opening one changes nothing."""

import secrets
from collections.abc import Callable
from functools import wraps
from http import HTTPStatus
from typing import Any

from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.core.exceptions import ValidationError
from django.db import OperationalError
from django.http import HttpRequest, JsonResponse
from django.http.response import HttpResponseBase
from django.shortcuts import render
from django.urls import reverse
from django.utils.cache import add_never_cache_headers
from django.views.decorators.csrf import csrf_exempt

from panels.audits.models import Language
from panels.core.errors import Refused, messages_of
from panels.core.web import ActionView
from panels.fieldwork import capture, keys, participation, slots, vendors
from panels.fieldwork.forms.capturing import CaptureForm, ConsentForm
from panels.fieldwork.models import EntryLink, Slot
from panels.fieldwork.views.capturing import BUSY, UNAVAILABLE, CaptureView, by_script, retry_reply

DEVICE_COOKIE = "arrival"
DEVICE_SECONDS = 14 * 24 * 3600
Page = Callable[[HttpRequest, str], HttpResponseBase]


def by_link(page: Page) -> Callable[[HttpRequest], HttpResponseBase]:
    """The key in the address is the credential, so another site has no request to forge."""

    @wraps(page)
    def view(request: HttpRequest) -> HttpResponseBase:
        try:
            response = page(request, request.GET.get("key", ""))
        except (Refused, ValidationError) as error:
            gone = isinstance(error, keys.DeadLink)
            status = HTTPStatus.GONE if gone else HTTPStatus.CONFLICT
            response = _say_no(request, messages_of(error), status)
        except OperationalError:
            response = retry_reply(request) or _say_no(request, [str(BUSY)], UNAVAILABLE)
        add_never_cache_headers(response)
        response["Referrer-Policy"] = "no-referrer"
        response["X-Robots-Tag"] = "noindex"
        return response

    return csrf_exempt(login_not_required(view))


@by_link
def take_part(request: HttpRequest, key: str) -> HttpResponseBase:
    person = keys.person_with(key)
    draft = f"{person.pk}-{person.link_version}/"
    # An answer that is sent again must reach the action, which knows it from a different one.
    if "prompt" not in request.POST:
        if participation.has_finished(person):
            context = {"draft": draft, "code": participation.completion_code(person)}
            return render(request, "fieldwork/finished.html", context)
        capture.require_turn(person.slot, person.rank)
        if not person.consented_at or "agree" in request.POST:
            return Consent.as_view(key=key, cell=person.slot)(request)
    participation.require_consent(person)
    return Answer.as_view(key=key, slot=person.slot, rank=person.rank, draft=draft)(request)


@by_link
def enter(request: HttpRequest, key: str) -> HttpResponseBase:
    entry = keys.entry_with(key)
    vendors.check_vendor_id(request.GET.get("id", ""))
    slots.require_open(entry.wave)
    device = request.COOKIES.get(DEVICE_COOKIE) or secrets.token_hex(16)
    response = Arrival.as_view(key=key, cell=entry, device=device)(request)
    response.set_cookie(
        DEVICE_COOKIE,
        device,
        max_age=DEVICE_SECONDS,
        path=request.path,
        secure=settings.SESSION_COOKIE_SECURE,
        httponly=True,
        samesite="Lax",
    )
    return response


class Consent(ActionView[ConsentForm]):
    template_name = "fieldwork/consent.html"
    form_class = ConsentForm
    key = ""
    cell: Slot | EntryLink | None = None

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        assert self.cell
        language = Language.objects.get(audit=self.cell.audit_id, tag=self.cell.language)
        return super().get_context_data(cell=self.cell, language=language, **kwargs)

    def perform(self, form: ConsentForm) -> str:
        participation.give_consent(self.key)
        return _own_page(self.key)


class Arrival(Consent):
    device = ""

    def perform(self, form: ConsentForm) -> str:
        return _own_page(vendors.claim_slot(self.key, self.request.GET["id"], self.device))


class Answer(CaptureView):
    template_name = "fieldwork/answer.html"
    key = ""
    slot: Any = None
    rank = 0
    draft = ""

    def perform(self, form: CaptureForm) -> str:
        participation.submit(self.key, form.capture())
        return _own_page(self.key, **self.carried_over(form))


def _own_page(key: str, **query: str) -> str:
    return reverse("fieldwork:take-part", query={"key": key, **query})


def _say_no(request: HttpRequest, reasons: list[str], status: HTTPStatus) -> HttpResponseBase:
    if by_script(request):
        return JsonResponse({"errors": {"__all__": reasons}}, status=status)
    context = {"reasons": reasons, "typed": request.POST.get("answer")}
    return render(request, "fieldwork/refused.html", context, status=status)
