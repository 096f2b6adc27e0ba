"""The page of a wave's collection, and the forms that start, pause and schedule it."""

from functools import cached_property
from typing import Any

from django import forms
from django.db import transaction
from django.shortcuts import get_object_or_404
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django.views.generic import TemplateView

from panels.audits.models import Wave
from panels.audits.permissions import Permission
from panels.audits.web import AuditPage
from panels.collecting.models import Run
from panels.collecting.models.run import HIGHEST_CAP, MOST_CHECKS
from panels.collecting.runs import actions, schedule
from panels.collecting.runs.progress import Progress
from panels.collecting.runs.quotes import Quote, quote
from panels.core.shown import Shown
from panels.core.web import ActionView


class CapForm(forms.Form):
    max_cost = forms.FloatField(
        label=_("Spending cap for each wave, in US dollars"),
        help_text=_("A connection pauses before it would pass this. Leave it empty for no cap."),
        required=False,
        min_value=0,
        max_value=HIGHEST_CAP,
    )


class CapAndChecksForm(CapForm):
    checks = forms.IntegerField(
        label=_("Budget of checks for each wave"),
        help_text=_(
            "Every wave that is closed and labelled is then drawn by itself. Leave it empty to"
            " choose each budget after seeing the labels."
        ),
        required=False,
        min_value=1,
        max_value=MOST_CHECKS,
    )


class Collecting(AuditPage, TemplateView):
    permission = Permission.READ_DESIGN
    template_name = "collecting/run.html"

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        runs = list(self.audit.runs.select_related("wave").order_by("-wave__number"))
        asked = (run for run in runs if str(run.wave.number) == self.request.GET.get("wave"))
        run = next(asked, runs[0] if runs else None)
        upcoming = self.audit.wave_set.filter(closed_at=None).first()
        missed = self.audit.ledger.entries.filter(kind="wave.missed")
        empty = self.audit.wave_set.filter(closed_at__isnull=False, run=None)
        plan = actions.plan_of(self.audit)
        return super().get_context_data(
            progress=run and Progress(run),
            runs=runs,
            upcoming=None if any(run.wave == upcoming for run in runs) else upcoming,
            has_connections=self.audit.connections.exists(),
            missed=[one.details["wave"] for one in missed] if plan.pk and empty.exists() else [],
            plan=plan,
            **kwargs,
        )


class RunAction(AuditPage, ActionView[Any]):
    permission = Permission.MANAGE

    @property
    def back(self) -> str:
        wave = {"wave": self.kwargs["wave"]} if "wave" in self.kwargs else {}
        return reverse("collecting:run", args=[self.audit.slug], query=wave)

    @cached_property
    def wave(self) -> Wave:
        return get_object_or_404(self.audit.wave_set, number=self.kwargs["wave"])

    @cached_property
    def run(self) -> Run:
        return get_object_or_404(self.audit.runs, wave=self.wave)


class SetCap(RunAction):
    form_class = CapForm
    title = _("Spending cap")
    done = _("The spending cap is saved.")

    def get_initial(self) -> dict[str, Any]:
        return {"max_cost": actions.plan_of(self.audit).max_cost}

    def shown(self) -> Shown:
        return {_("Spending cap"): actions.plan_of(self.audit).max_cost}

    @transaction.atomic
    def perform(self, form: CapForm) -> None:
        actions.set_cap(self.audit, form.cleaned_data["max_cost"], actor=self.actor)
        self.proceed(form)

    def proceed(self, form: CapForm) -> None:
        """What else the form does, under that cap."""


class Accepting(SetCap):
    """It shows the requests and their likely cost, and acts on those alone."""

    template_name = "collecting/run_quote.html"

    def quote(self) -> Quote:
        return quote(self.wave)

    def shown(self) -> Shown:
        if self.obstacle:
            return {}
        asked = self.quote()
        costs = [(line.connection, line.requests, line.likely_cost) for line in asked.lines]
        return {**super().shown(), _("The requests and their likely cost"): costs}


class Start(Accepting):
    title = button = _("Start collecting")
    explanation = _("This opens the wave and sends these requests. You pay the providers for them.")
    done = _("The answers are being collected. You can leave this page.")

    @property
    def is_early(self) -> bool:
        return not self.wave.opened_at and timezone.localdate() < self.wave.starts_on

    def require_possible(self) -> None:
        actions.require_startable(self.wave)

    def proceed(self, form: CapForm) -> None:
        actions.start_run(self.wave, **self.quote().totals, actor=self.actor)


class Resume(Accepting):
    title = button = _("Resume collecting")
    explanation = _("Paused connections go on, and requests that failed are sent again.")
    done = Start.done

    def require_possible(self) -> None:
        actions.require_unfinished(self.run)

    def shown(self) -> Shown:
        """Other connections may still be at work, which only lessens what is left."""
        return SetCap.shown(self)

    def proceed(self, form: CapForm) -> None:
        actions.resume_run(self.run, actor=self.actor)


class Pause(RunAction):
    title = button = _("Pause collecting")
    explanation = _("No more requests are sent. Replies that are on their way are still stored.")
    done = _("Collecting is paused. The wave stays open until its last day.")

    def require_possible(self) -> None:
        actions.require_unfinished(self.run)

    def perform(self, form: forms.Form) -> None:
        actions.pause_run(self.run, actor=self.actor)


class AcceptSchedule(Accepting):
    title = button = _("Collect on schedule")
    explanation = _(
        "Each wave then opens on its first day, sends these requests, and closes when it has its "
        "answers. If the requests or their likely cost grow, a lead must accept them again."
    )
    done = _("The waves will be collected on schedule.")

    @property
    def scheduled(self) -> list[Wave]:
        return list(self.audit.wave_set.filter(closed_at=None, run=None))

    def quote(self) -> Quote:
        return schedule.largest_quote(self.audit)

    def require_possible(self) -> None:
        self.quote()

    def get_form_class(self) -> type[CapForm]:
        return CapAndChecksForm if schedule.has_judge_model(self.audit) else CapForm

    def get_initial(self) -> dict[str, Any]:
        return super().get_initial() | {"checks": actions.plan_of(self.audit).checks}

    def proceed(self, form: CapForm) -> None:
        checks = form.cleaned_data.get("checks")
        schedule.accept_schedule(self.audit, **self.quote().totals, checks=checks, actor=self.actor)


class StopSchedule(RunAction):
    title = button = _("Stop the schedule")
    explanation = _("No more waves start by themselves. One that has started goes on.")
    done = _("The schedule is stopped.")

    def perform(self, form: forms.Form) -> None:
        schedule.stop_schedule(self.audit, actor=self.actor)
