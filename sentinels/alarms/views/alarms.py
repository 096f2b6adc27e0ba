"""The inbox, one alarm, and what starts from them."""

from functools import cached_property
from typing import Any

from django.db.models import Q, QuerySet
from django.forms import Form
from django.http import Http404
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext_lazy as _
from django.views.generic import ListView

from panels.audits import policies, waves
from panels.audits.permissions import Permission
from panels.core.names import country_name
from panels.core.shown import Shown
from panels.core.web import ActionView
from sentinels.alarms import actions, escalating, forms, monitoring
from sentinels.alarms.views.base import (
    AlarmsPage,
    at_next_step,
    monitoring_from,
    observations_in,
    sightings,
    with_first_sightings,
)
from sentinels.models import Alarm, Sighting

STATES = {
    "": Q(ending=""),
    "escalated": Q(ending="", escalation__isnull=False),
    "ended": ~Q(ending=""),
}


class Inbox(AlarmsPage, ListView[Alarm]):
    template_name = "sentinels/inbox.html"
    paginate_by = 50

    @cached_property
    def filters(self) -> forms.InboxFilter:
        return forms.InboxFilter(self.request.GET, self.audit)

    def get_queryset(self) -> QuerySet[Alarm]:
        self.filters.is_valid()
        chosen = {name: value for name, value in self.filters.cleaned_data.items() if value}
        alarms = self.alarms.filter(STATES[chosen.pop("state", "")], **chosen)
        return alarms.prefetch_related("escalation__steps")

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        context = super().get_context_data(**self.proposal_context(), **kwargs)
        minor = [alarm for alarm in context["object_list"] if not alarm.critical]
        return context | {"can_end": any(not alarm.escalation_id for alarm in minor)}


class AlarmPage(AlarmsPage, ListView[Sighting]):
    template_name = "sentinels/alarm.html"
    paginate_by = 20

    @cached_property
    def alarm(self) -> Alarm:
        return get_object_or_404(self.alarms, number=self.kwargs["number"])

    def get_queryset(self) -> QuerySet[Sighting]:
        return sightings().filter(alarm=self.alarm)

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return super().get_context_data(alarm=self.alarm, **kwargs)


class RaiseAlarm(AlarmsPage, ActionView[forms.RaiseForm]):
    permission = Permission.REVIEW
    form_class = forms.RaiseForm
    title = button = _("Raise an alarm")
    explanation = _(
        "For something that the rules did not catch. The observation joins the open alarm of "
        "its type, country and language, or opens one."
    )
    done = _("The alarm is raised.")

    def require_possible(self) -> None:
        policies.require_frozen(self.audit)

    def get_initial(self) -> dict[str, Any]:
        return {"observation": self.request.GET.get("observation", "")}

    def perform(self, form: forms.RaiseForm) -> str:
        alarm = actions.raise_alarm(self.audit, actor=self.actor, **form.cleaned_data)
        return alarm.get_absolute_url()


class ChosenAlarms(AlarmsPage, ActionView[Form]):
    """A form about the alarms that the address names."""

    permission = Permission.REVIEW
    template_name = "sentinels/chosen.html"

    @cached_property
    def numbers(self) -> list[int]:
        try:
            return [int(number[:9]) for number in self.request.GET.getlist("alarm")]
        except ValueError:
            raise Http404 from None

    @property
    def chosen(self) -> QuerySet[Alarm]:
        return self.alarms.filter(number__in=self.numbers[: actions.MOST_AT_ONCE])

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return super().get_context_data(alarms=with_first_sightings(self.chosen), **kwargs)


class EndAlarms(ChosenAlarms):
    form_class = forms.EndForm
    title = button = _("End without an escalation")
    explanation = _("A later observation of the same kind will open a new alarm.")
    done = _("Ended. The card will give the reason.")

    def require_possible(self) -> None:
        actions.endable_alarms(self.audit, [alarm.number for alarm in self.chosen], self.actor)

    def shown(self) -> Shown:
        return observations_in(self.chosen)

    def perform(self, form: Form) -> None:
        actions.end_alarms(self.audit, self.numbers, actor=self.actor, **form.cleaned_data)


class Escalate(ChosenAlarms):
    form_class = forms.ValidityForm
    title = _("Step 1 of 5: validity check")
    explanation = _(
        "Did these observations follow the protocol? If one did not, open it and mark it invalid "
        "first. If none is valid any longer, tick nothing: the escalation then ends here."
    )
    button = _("Start the escalation")

    def require_possible(self) -> None:
        actions.waiting_alarms(self.audit, [alarm.number for alarm in self.chosen], self.actor)

    def shown(self) -> Shown:
        return observations_in(self.chosen, escalating.CHECKED_IN_AN_ALARM)

    def perform(self, form: Form) -> str:
        started = escalating.escalate(
            self.audit, self.numbers, actor=self.actor, **form.cleaned_data
        )
        return at_next_step(started)


class AcceptProposal(AlarmsPage, ActionView[Form]):
    permission = Permission.MANAGE
    title = button = _("Begin incident monitoring")
    explanation = _("From the next wave on, the country is visited in every wave, by more people.")
    done = _("The country is now at SF-4 Incident monitoring, and its slots are drawn.")

    @property
    def subject(self) -> str:
        country, wave = country_name(self.kwargs["country"]), self.next_wave()
        return f"{country} · {wave}" if wave else country

    def require_possible(self) -> None:
        monitoring.proposer_of(self.audit, self.kwargs["country"], self.actor)
        waves.next_wave(self.audit)

    def shown(self) -> Shown:
        return monitoring_from(self.next_wave())

    def perform(self, form: Form) -> None:
        monitoring.accept_proposal(self.audit, self.kwargs["country"], actor=self.actor)
