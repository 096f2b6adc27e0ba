"""Pages for people with a link and no account. Opening one changes nothing."""

import secrets
from collections.abc import Callable
from functools import partial, wraps
from http import HTTPStatus
from typing import Any

from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import OperationalError
from django.http import HttpRequest, JsonResponse
from django.http.response import HttpResponseBase
from django.shortcuts import redirect, render
from django.urls import reverse

from panels.audits.models import Language
from panels.core.by_link import unlisted
from panels.core.errors import Refused, messages_of
from panels.core.web import ActionView
from panels.fieldwork import capture, keys, participation, vendors
from panels.fieldwork.forms.capturing import CaptureForm, ConsentForm
from panels.fieldwork.models import EntryLink, Slot
from panels.fieldwork.views.capturing import BUSY, UNAVAILABLE, CaptureView, by_script, retry_reply

DEVICE_COOKIE = "arrival"
DEVICE_SECONDS = 90 * 24 * 3600  # A finisher may come back for their code after the wave.
Page = Callable[[HttpRequest, str], HttpResponseBase]


def by_link(page: Page) -> Callable[[HttpRequest], HttpResponseBase]:
    @wraps(page)
    def view(request: HttpRequest) -> HttpResponseBase:
        try:
            response = page(request, request.GET.get("key", ""))
        except (Refused, ValidationError) as error:
            gone = isinstance(error, keys.DeadLink)
            status = HTTPStatus.GONE if gone else HTTPStatus.CONFLICT
            back = getattr(error, "return_url", "")
            response = _say_no(request, messages_of(error), status, back)
        except OperationalError:
            response = retry_reply(request) or _say_no(request, [str(BUSY)], UNAVAILABLE)
        return response

    return unlisted(view)


@by_link
def take_part(request: HttpRequest, key: str) -> HttpResponseBase:
    draft = f"{key.rpartition('-')[0]}/"
    # An answer that is sent again must reach the action, which knows it from a different one.
    answering = "prompt" in request.POST
    try:
        person = vendors.place_of(key) if answering else keys.person_with(key)
    except keys.Displaced as displaced:
        claim = displaced.claim
        vendors.require_room(claim.entry, claim.vendor_id)
        return Consent.as_view(key=key, cell=claim.entry, displaced=True)(request)
    context = {"draft": draft, "sent_last_answer": partial(participation.sent_last_answer, person)}
    if not answering:
        if participation.has_finished(person):
            completion = participation.completion(person)._asdict()
            return render(request, "fieldwork/finished.html", context | completion)
        capture.require_turn(person.slot, person.rank)
        if not person.consented_at or "agree" in request.POST:
            return Consent.as_view(key=key, cell=person.slot)(request)
    participation.require_consent(person)
    return Answer.as_view(key=key, slot=person.slot, draft=draft, extra_context=context)(request)


@by_link
def enter(request: HttpRequest, key: str) -> HttpResponseBase:
    entry = keys.entry_with(key, or_revoked=True)
    device = request.COOKIES.get(DEVICE_COOKIE) or secrets.token_hex(16)
    if known := vendors.screen(entry, request.GET.get("id", ""), device):
        return redirect(_own_page(known))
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
    displaced = False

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
        try:
            return _own_page(vendors.claim_slot(self.key, self.request.GET["id"], self.device))
        except vendors.TurnedAway:  # just now. The entry link's page says why, and returns them.
            return str(self.request.get_full_path())


class Answer(CaptureView):
    template_name = "fieldwork/answer.html"
    key = ""
    slot: Any = None
    rank = 0  # The key says whose answer it is, and their draft outlasts a change of rank.
    draft = ""

    def perform(self, form: CaptureForm) -> str:
        participation.submit(self.key, form.capture(), self.slot)
        return _own_page(self.key, **self.carried_over(form))


def _own_page(key: str, **query: str) -> str:
    return reverse("fieldwork:take-part", query={"key": key, **query})


def _say_no(
    request: HttpRequest, reasons: list[str], status: HTTPStatus, return_url: str = ""
) -> HttpResponseBase:
    if by_script(request):
        return JsonResponse({"errors": {"__all__": reasons}}, status=status)
    context = {"reasons": reasons, "typed": request.POST.get("answer"), "return_url": return_url}
    return render(request, "fieldwork/refused.html", context, status=status)
