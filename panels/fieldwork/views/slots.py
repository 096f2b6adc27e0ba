"""The team's pages about slots and their people. None shows an answer or an outcome."""

from functools import cached_property
from typing import Any

from django import forms
from django.db.models import Exists, OuterRef, QuerySet
from django.shortcuts import get_object_or_404
from django.urls import reverse
from django.utils.translation import gettext_lazy as _
from django.views.generic import TemplateView
from django_stubs_ext import StrOrPromise

from panels.audits.permissions import Permission
from panels.audits.web import AuditPage
from panels.core.shown import Shown
from panels.core.web import ActionView
from panels.fieldwork import keys, people, private_links, slots
from panels.fieldwork.forms.slots import PeopleForm, SlotsForm, at_open_wave, place_name
from panels.fieldwork.models import Assignment, Slot

PAGE = 100


class SlotList(AuditPage, TemplateView):
    """Paged by slot number and never counted, so its cost does not grow with the audit."""

    permission = Permission.READ_FIELDWORK
    template_name = "fieldwork/slots.html"

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        form = SlotsForm(at_open_wave(self.audit, self.request.GET), audit=self.audit)
        form.fields["start"] = forms.IntegerField(label=_("From slot"), min_value=1, required=False)
        found: list[Slot] = []
        if form.is_valid():
            start = form.cleaned_data.pop("start") or 0
            chosen = form.slots().filter(number__gte=start).prefetch_related("wave")
            found = list(chosen.order_by("number")[: PAGE + 1])
        following = found.pop().number if len(found) > PAGE else None
        return super().get_context_data(form=form, slots=found, following=following, **kwargs)


class SlotPage(AuditPage):
    permission = Permission.MANAGE

    @cached_property
    def slot(self) -> Slot:
        return get_object_or_404(self.audit.slots, number=self.kwargs["number"])

    @property
    def back(self) -> str:
        return reverse("fieldwork:slot", args=[self.audit.slug, self.slot.number])


class SlotDetail(SlotPage, TemplateView):
    permission = Permission.READ_FIELDWORK
    template_name = "fieldwork/slot.html"

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        answers = self.slot.observations.filter(participant=OuterRef("participant"))
        found = self.slot.assignments.select_related("participant__contact", "replacement")
        places = found.annotate(has_answered=Exists(answers)).order_by("rank")
        line = [(place_name(person.rank), person, self.link(person)) for person in places]
        return super().get_context_data(slot=self.slot, line=line, **kwargs)

    def link(self, person: Assignment) -> str:
        usable = person.rank >= self.slot.turn and not person.participant.erased_at
        over = self.slot.state == Slot.State.FINISHED or self.slot.wave.closed_at
        shown = self.slot.invited and not over and Permission.MANAGE in self.granted
        return keys.private_url(person) if usable and shown else ""


class NamePeople(SlotPage, ActionView[PeopleForm]):
    form_class = PeopleForm
    title = _("Name the people of this slot")
    explanation = _(
        "Use pseudonyms, never real names: an erasure removes contact details but keeps the "
        "pseudonym. Leave one empty to have it made up. A named slot waits for its own people, "
        "and the first answer fixes their order. A link stays with its person under a new "
        "pseudonym, but a new pseudonym with other contact details is another person."
    )
    done = _("The people are saved.")

    def get_form_kwargs(self) -> dict[str, Any]:
        return super().get_form_kwargs() | {"line": people.people_of(self.slot)}

    def shown(self) -> Shown:
        return {place_name(rank): one for rank, one in enumerate(people.people_of(self.slot))}

    def perform(self, form: PeopleForm) -> None:
        people.name_people(self.slot, [row.person() for row in form.rows], actor=self.actor)


class PlaceAction(SlotPage, ActionView[forms.Form]):
    heading: StrOrPromise

    @property
    def title(self) -> str:  # type: ignore[override]
        return self.heading % {"number": self.slot.number, "place": place_name(self.kwargs["rank"])}

    def lock(self) -> None:
        slots.lock(self.slot.pk)

    def shown_place(self) -> QuerySet[Assignment]:
        return self.slot.assignments.filter(rank=self.kwargs["rank"])


class Replace(PlaceAction):
    heading = _("Slot %(number)s, %(place)s: no response")
    explanation = _(
        "Do this only for someone who has sent nothing, or who has stopped before the last "
        "prompt. What they sent still counts. Their link stops working and the next reserve’s "
        "starts. You cannot undo it."
    )
    button = _("Call the next reserve")
    done = _("The non-response is recorded.")

    def shown(self) -> Shown:
        return {
            _("Agreed"): list(self.shown_place().exclude(consented_at=None).values("consented_at")),
            _("Observations"): self.slot.observations.count(),
        }

    def perform(self, form: forms.Form) -> None:
        slots.replace_for_non_response(self.slot, self.kwargs["rank"], actor=self.actor)


class Revoke(PlaceAction):
    heading = _("Slot %(number)s, %(place)s: revoke the link")
    explanation = _(
        "The link stops working at once. The person keeps their place, with a new link."
    )
    button = _("Revoke the link")
    done = _("The link is revoked.")

    def shown(self) -> Shown:
        return {_("Private link"): list(self.shown_place().values("pk", "link_version"))}

    def perform(self, form: forms.Form) -> None:
        private_links.revoke_link(self.slot, self.kwargs["rank"], actor=self.actor)
