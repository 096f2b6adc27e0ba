from functools import cached_property
from typing import Any

from django.shortcuts import get_object_or_404
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from django.views.generic import FormView

from geo1000.lifecycle.erasure.actions import find_participants, start_erasing, start_erasing_answer
from geo1000.lifecycle.erasure.forms import ErasureForm, FindParticipantForm
from panels.audits.permissions import Permission
from panels.audits.web import AuditPage
from panels.core.errors import Refused
from panels.core.models import Job
from panels.core.shown import Shown
from panels.core.web import ActionView
from panels.fieldwork.models import Contact, Evidence, Participant
from panels.observations.views.observation import AboutObservation
from panels.observations.words import WORDS


class FindParticipantPage(AuditPage, FormView[FindParticipantForm]):
    """The search is posted, since an address would leave contact details in logs."""

    permission = Permission.MANAGE
    template_name = "lifecycle/find_participant.html"
    form_class = FindParticipantForm
    title = _("Erase a participant")
    explanation = _("Find the person who asked for their data to be removed.")
    button = _("Find")
    repeatable = True  # It only reads.

    def form_valid(self, form: FindParticipantForm) -> Any:
        found = find_participants(self.audit, form.cleaned_data["known_as"])
        return self.render_to_response(self.get_context_data(form=form, found=found))


class ErasurePage(AuditPage, ActionView[ErasureForm]):
    permission = Permission.MANAGE
    template_name = "lifecycle/erase.html"
    form_class = ErasureForm

    @cached_property
    def participant(self) -> Participant:
        return get_object_or_404(self.audit.participants, pk=self.kwargs["key"])

    def holdings(self) -> dict[str, Any]:
        person = self.participant
        return {
            "slots": self.audit.slots.filter(assignments__participant=person).order_by("number"),
            "answers": person.observations.count(),
            "screenshots": Evidence.objects.filter(observation__participant=person).count(),
        }

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return super().get_context_data(participant=self.participant, **self.holdings(), **kwargs)

    def shown(self) -> Shown:
        contact, held = Contact.objects.filter(participant=self.participant), self.holdings()
        return {
            _("Contact details"): contact.values_list("details"),
            _("Slots"): held["slots"].values_list("number"),
            WORDS[self.audit.study_kind]["all"]: held["answers"],
            _("Screenshots"): held["screenshots"],
        }

    def perform(self, form: ErasureForm) -> Job:
        return start_erasing(self.participant, actor=self.actor)


class AnswerErasurePage(AboutObservation, ActionView[ErasureForm]):
    permission = Permission.MANAGE
    form_class = ErasureForm
    title = _("Erase this answer")
    explanation = _(
        "Its text, links, screenshots, tags and raw reply go, with what the team wrote about it and"
        " any file that waits to be imported. Its place, verdict and digest stay, so cards still"
        " verify. If it is not fully judged, it takes the rating that it has, or counts as Unknown."
    )
    button = _("Erase")

    @property
    def subject(self) -> str:
        return self.observation.code

    def require_possible(self) -> None:
        if self.observation.erased_at:
            raise Refused(gettext("The answer is erased."))

    def perform(self, form: ErasureForm) -> Job:
        return start_erasing_answer(self.observation, actor=self.actor)
