"""One escalation: its history, and the form of its next step."""

from collections.abc import Callable
from functools import cached_property
from typing import Any, NamedTuple

from django.http import Http404
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrPromise

from panels.core.codes import meaning
from panels.core.errors import Refused
from panels.core.shown import Shown
from panels.core.web import ActionView
from panels.method.figures import escalations
from panels.method.vocabulary import AlarmEnding, AlarmSource, EscalationStep, EventFinding
from sentinels.alarms import escalating, forms, samples
from sentinels.alarms.access import visible_escalations, with_history
from sentinels.alarms.views.base import (
    AlarmsPage,
    at_next_step,
    observations_in,
    with_first_sightings,
)
from sentinels.models import Escalation, Step


class Move(NamedTuple):
    form: type[forms.StepForm]
    action: Callable[..., None]
    button: StrPromise


MOVES = {
    EscalationStep.RECODING: Move(forms.RecodingForm, escalating.recode, _("Record the source")),
    EscalationStep.REPLICATION: Move(
        forms.ReplicationForm, escalating.replicate, _("Record the replication")
    ),
    EscalationStep.TARGETED: Move(forms.TargetedForm, escalating.target, _("Record the sample")),
    EscalationStep.DECISION: Move(forms.DecisionForm, escalating.decide, _("Record the decision")),
    EscalationStep.EARLY_END: Move(forms.EarlyEndForm, escalating.end_early, _("End it early")),
}
SAMPLING = (EscalationStep.REPLICATION, EscalationStep.TARGETED)
CODES = {"source": AlarmSource, "finding": EventFinding, "ending": AlarmEnding}


class Steps(AlarmsPage, ActionView[Any]):
    """A form posts to its own step's address, so a stale one cannot take another step."""

    template_name = "sentinels/escalation.html"
    done = _("The step is recorded.")

    @cached_property
    def escalation(self) -> Escalation:
        found = with_history(visible_escalations(self.actor, self.audit))
        return get_object_or_404(found, number=self.kwargs["number"])

    @cached_property
    def step(self) -> EscalationStep:
        """The one that the address names, or else the next."""
        following = escalations.TRANSITIONS[self.escalation.last_step] or [EscalationStep.EARLY_END]
        name = self.kwargs.get("step", following[0]).upper()
        if name not in MOVES:
            raise Http404
        return EscalationStep(name)

    def witnesses(self) -> int:
        return samples.witnesses(self.escalation).total()

    @cached_property
    def cannot_end_early(self) -> Refused | None:
        """Where neither of these endings is allowed, no other is."""
        for ending in (AlarmEnding.LAPSED, AlarmEnding.AUDIT_FAULT):
            try:
                escalating.require_early_ending(self.escalation, ending)
            except Refused as refusal:
                last = refusal
            else:
                return None
        return last

    def require_possible(self) -> None:
        if self.step == EscalationStep.EARLY_END and self.cannot_end_early:
            raise self.cannot_end_early

    def shown(self) -> Shown:
        if self.step in SAMPLING:
            wave = samples.sampling_wave(self.audit)
            return {_("The wave in which people are asked"): wave and wave.number}
        if self.step == EscalationStep.RECODING:
            alarms = self.alarms.filter(escalation=self.escalation)
            return observations_in(alarms, escalating.CHECKED_IN_AN_ALARM)
        things = {_("The number of people who saw the event"): self.witnesses()}
        if self.step == EscalationStep.EARLY_END:  # The other steps are refused out of turn.
            things[_("The steps taken")] = Step.objects.filter(escalation=self.escalation).count()
        return things

    def get_form(self, form_class: Any = None) -> forms.StepForm:
        return MOVES[self.step].form(self.escalation, **self.get_form_kwargs())

    def perform(self, form: forms.StepForm) -> str:
        MOVES[self.step].action(self.escalation, actor=self.actor, **form.cleaned_data)
        return at_next_step(self.escalation)

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        escalation, step = self.escalation, self.step
        taken = escalation.steps.all()
        progress = samples.progress_of(taken)
        ongoing = bool(escalations.TRANSITIONS[escalation.last_step])
        unfinished = not all(sample.complete for sample in progress.values())
        alarms = self.alarms.filter(escalation=escalation)
        return super().get_context_data(
            escalation=escalation,
            alarms=with_first_sightings(alarms) if step == EscalationStep.RECODING else alarms,
            taken=[_shown(one, progress.get(one)) for one in taken],
            to_come=[meaning(one) for one in escalations.FIVE_STEPS[len(taken) :] if ongoing],
            step=step,
            button=ongoing and MOVES[step].button,
            waiting=unfinished and step != EscalationStep.EARLY_END,
            no_wave=step in SAMPLING and not samples.sampling_wave(self.audit),
            **self.proposal_context(escalation),
            **kwargs,
        )


def _shown(step: Step, progress: samples.Progress | None) -> dict[str, Any]:
    details = step.details
    named = {key: meaning(kind(details[key])) for key, kind in CODES.items() if key in details}
    skipped = step.kind in SAMPLING and not progress
    return {"step": step, "progress": progress, "skipped": skipped, **details, **named}
