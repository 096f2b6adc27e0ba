"""One escalation: its history, and the form of its next step."""

from collections.abc import Callable
from functools import cached_property
from typing import Any, NamedTuple

from django.http import Http404
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrPromise

from panels.core.codes import meaning
from panels.core.web import ActionView
from panels.method.vocabulary import AlarmEnding, AlarmSource, EscalationStep, EventFinding
from sentinels.alarms import escalating, forms, protocol, samples
from sentinels.alarms.access import visible_escalations, with_history
from sentinels.alarms.views.base import AlarmsPage, proposal_context, with_first_sightings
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
    def step(self) -> EscalationStep | None:
        if "step" not in self.kwargs:
            return next(iter(protocol.TRANSITIONS[self.escalation.last_step]), None)
        if self.kwargs["step"].upper() not in MOVES:
            raise Http404
        return EscalationStep(self.kwargs["step"].upper())

    def get_form(self, form_class: Any = None) -> forms.StepForm:
        move = MOVES[self.step or EscalationStep.EARLY_END]
        return move.form(self.escalation, **self.get_form_kwargs())

    def perform(self, form: forms.StepForm) -> str:
        move = MOVES[self.step or EscalationStep.EARLY_END]
        move.action(self.escalation, actor=self.actor, **form.cleaned_data)
        return self.escalation.get_absolute_url()

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        escalation = self.escalation
        progress = samples.progress_of(escalation.steps.all())
        taken = [_taken(step, progress.get(step)) for step in escalation.steps.all()]
        alarms = self.alarms.filter(escalation=escalation)
        proposed = proposal_context(self.actor, self.audit)
        proposed["proposals"] = {
            country: source
            for country, source in proposed["proposals"].items()
            if source == escalation
        }
        ongoing = bool(protocol.TRANSITIONS[escalation.last_step])
        unfinished = not all(sample.complete for sample in progress.values())
        return super().get_context_data(
            escalation=escalation,
            alarms=with_first_sightings(alarms) if self.step == EscalationStep.RECODING else alarms,
            taken=taken,
            to_come=[meaning(step) for step in protocol.FIVE_STEPS[len(taken) :] if ongoing],
            step=self.step and meaning(self.step),
            address=self.step and self.step.lower(),
            button=self.step and MOVES[self.step].button,
            waiting=ongoing and unfinished and self.step != EscalationStep.EARLY_END,
            no_wave=samples.sampling_wave(self.audit) is None,
            witnesses=self.step == EscalationStep.DECISION
            and samples.witnesses(escalation).total(),
            **proposed,
            **kwargs,
        )


def _taken(step: Step, progress: samples.Progress | None) -> dict[str, Any]:
    details = step.details
    named = {key: meaning(kind(details[key])) for key, kind in CODES.items() if key in details}
    return {"step": step, "progress": progress, **details, **named}
