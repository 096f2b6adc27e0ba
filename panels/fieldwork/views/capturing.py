"""The form on which an answer is captured, and the auditor's pages around it."""

import logging
from functools import cached_property
from http import HTTPStatus
from typing import Any

from django.contrib import messages
from django.db import OperationalError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404
from django.urls import reverse
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from panels.audits.models import Language
from panels.audits.permissions import Permission
from panels.audits.web import AuditPage
from panels.core.errors import Refused
from panels.core.web import ActionView, AnyForm
from panels.fieldwork import capture, holds
from panels.fieldwork.forms.capturing import AuditorCaptureForm, CaptureForm
from panels.fieldwork.forms.slots import CellForm
from panels.fieldwork.models import Slot
from panels.fieldwork.record_rules import LABELS

MOST_LISTED = 20
BUSY = _("The site is busy. Send your answer again in a minute.")
# What stays the same from one answer to the next.
CARRIED = (*LABELS, "asker")
UNAVAILABLE = HTTPStatus.SERVICE_UNAVAILABLE

logger = logging.getLogger(__name__)


def by_script(request: HttpRequest) -> bool:
    return request.headers.get("Accept") == "application/json"


def retry_reply(request: HttpRequest) -> HttpResponse | None:
    """For the script, when the database is busy, as SQLite is during a large import."""
    logger.warning("A capture must be sent again.", exc_info=True)
    return JsonResponse({}, status=UNAVAILABLE) if by_script(request) else None


class AnswerView(ActionView[AnyForm]):
    """Answers the page's script in JSON, so that what was typed never leaves the screen."""

    repeatable = True  # The action knows an answer that it has stored.
    draft: str

    def form_valid(self, form: AnyForm) -> HttpResponse:
        try:
            response = super().form_valid(form)
        except OperationalError:
            form.add_error(None, BUSY)
            return retry_reply(self.request) or self.render_to_response(
                self.get_context_data(form=form), status=UNAVAILABLE
            )
        if by_script(self.request) and not form.errors:
            return JsonResponse({"next": response["Location"]})
        return response

    def form_invalid(self, form: AnyForm) -> HttpResponse:
        if by_script(self.request):
            errors = {name: list(found) for name, found in form.errors.items()}
            return JsonResponse({"errors": errors}, status=HTTPStatus.BAD_REQUEST)
        return super().form_invalid(form)


class CaptureView(AnswerView[CaptureForm]):
    form_class = CaptureForm
    slot: Slot
    rank: int

    def get_initial(self) -> dict[str, Any]:
        return {name: self.request.GET.get(name) for name in CARRIED}

    def carried_over(self, form: CaptureForm) -> dict[str, str]:
        return {name: value for name in CARRIED if (value := form.cleaned_data.get(name))}

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        context = super().get_context_data(**kwargs)
        form, slot = context["form"], self.slot
        asked, answered = capture.progress(slot)
        sent = [w for w in asked if str(w.prompt_id) == form.data.get("prompt")]
        wording = sent[0] if sent else asked[min(answered, len(asked) - 1)]
        form.initial |= {"prompt": wording.prompt_id, "rank": self.rank}
        return context | {
            "slot": slot,
            "language": Language.objects.get(audit=slot.audit_id, tag=slot.language),
            "wording": wording.text,
            "step": asked.index(wording) + 1,
            "steps": len(asked),
        }


class TakeSlot(AuditPage, ActionView[CellForm]):
    permission = Permission.CAPTURE
    template_name = "fieldwork/take.html"
    form_class = CellForm
    title = _("Record answers")
    explanation = _(
        "You get the first free slot, and it is kept for you for an hour. "
        "Each slot is meant for a different person, who asks from its country."
    )
    button = _("Take the next slot")

    def get_form_kwargs(self) -> dict[str, Any]:
        return super().get_form_kwargs() | {"audit": self.audit, "initial": self.request.GET.dict()}

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        mine = self.audit.slots.filter(held_by=self.actor, wave__closed_at=None)
        begun = mine.filter(state=Slot.State.STARTED).order_by("-number")[:MOST_LISTED]
        goes_on = "country" in self.request.GET  # Then Enter takes the next slot of the same cell.
        return super().get_context_data(begun=begun, focus_button=goes_on, **kwargs)

    def perform(self, form: CellForm) -> str:
        slot = holds.take_slot(self.audit, actor=self.actor, **form.cleaned_data)
        carried = {name: value for name, value in self.request.GET.items() if name in CARRIED}
        return reverse(
            "fieldwork:record",
            args=[self.audit.slug, slot.number],
            query=form.cleaned_data | carried,
        )


class Record(AuditPage, CaptureView):
    permission = Permission.CAPTURE
    template_name = "fieldwork/record.html"
    form_class = AuditorCaptureForm

    @cached_property
    def slot(self) -> Slot:  # type: ignore[override]
        found = self.audit.slots.select_related("wave")
        return get_object_or_404(found, number=self.kwargs["number"])

    @cached_property
    def rank(self) -> int:  # type: ignore[override]
        return self.slot.turn

    @property
    def draft(self) -> str:  # type: ignore[override]
        return f"{self.actor.pk}/{self.audit.slug}/{self.slot.number}/"

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        context = super().get_context_data(**kwargs)
        try:
            capture.require_turn(self.slot, self.rank)
            holds.require_unattended(self.slot, self.actor)
        except Refused as refusal:
            context["refusal"] = refusal
        return context

    def perform(self, form: CaptureForm) -> str:
        number, slug = self.slot.number, self.audit.slug
        rank = form.cleaned_data["rank"]
        capture.record_observation(self.audit, number, form.capture(), rank=rank, actor=self.actor)
        stored = gettext("The answer for slot %(number)s is stored.") % {"number": number}
        messages.success(self.request, stored)
        cell = {name: self.request.GET.get(name, "") for name in ("country", "language")}
        query = cell | self.carried_over(form)
        self.slot.refresh_from_db()
        if self.slot.state == Slot.State.STARTED:
            return reverse("fieldwork:record", args=[slug, number], query=query)
        # A slot that nobody asked for would be kept from a vendor's arrival for an hour.
        return reverse("fieldwork:capture", args=[slug], query=query)
