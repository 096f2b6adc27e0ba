"""The five steps of §14. `escalations.TRANSITIONS` holds their order."""

from collections import Counter
from collections.abc import Collection
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction
from django.http import Http404
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from panels.audits.models import Audit
from panels.core.codes import meaning
from panels.core.errors import Refused
from panels.core.models import User
from panels.fieldwork.models import Observation
from panels.method.figures import escalations
from panels.method.vocabulary import AlarmEnding, AlarmSource, EventFinding, Panel
from panels.method.vocabulary import EscalationStep as Kind
from sentinels.alarms import notes, samples
from sentinels.alarms.access import begin_review, visible_escalations
from sentinels.alarms.actions import close, require_true_ending, waiting_alarms
from sentinels.alarms.decisions import supported_decision
from sentinels.alarms.raising import reconcile
from sentinels.models import Escalation, Sighting, Step

CHECKLIST = {
    "country": gettext_lazy("It was asked in the right country"),
    "product": gettext_lazy("It came from the right product"),
    "prompt": gettext_lazy("The prompt was the right one"),
    "language": gettext_lazy("It was asked in the right language"),
    "first_output": gettext_lazy("It is the first answer that was given"),
    "evidence": gettext_lazy("Its evidence is complete"),
}
# The checklist is about an alarm's first observations: hundreds could only be ticked unread.
CHECKED_IN_AN_ALARM = 3
REPLICATION_PEOPLE = range(2, 51)
REPLICATION_DEFAULT = 3
PREVALENCE = (0.01, 0.5)


@transaction.atomic
def escalate(
    audit: Audit, alarms: list[int], *, checked: Collection[str], evidence: str, actor: User
) -> Escalation:
    """Step 1. Where no valid observation is left, the escalation ends at once."""
    begin_review(audit, actor)
    chosen = [alarm.pk for alarm in waiting_alarms(audit, alarms, actor)]
    notes.require_evidence(evidence)
    escalation = audit.escalations.create(number=audit.escalations.count() + 1)
    audit.alarms.filter(pk__in=chosen).update(escalation=escalation)
    sightings = Sighting.objects.filter(alarm__in=chosen)
    reconcile(audit, Observation.objects.filter(pk__in=sightings.values("observation")))
    valid = Counter(sightings.standing().values_list("alarm", flat=True))
    if valid and set(CHECKLIST) - set(checked):
        raise Refused(
            _("Confirm all six points. If one fails, first mark that observation invalid."),
            rule="N09",
        )
    read = sum(min(found, CHECKED_IN_AN_ALARM) for found in valid.values())
    _store(escalation, Kind.VALIDITY, evidence, actor, observations=valid.total(), checked=read)
    if not valid:
        end_early(escalation, AlarmEnding.LAPSED, evidence=evidence, actor=actor)
    return escalation


@transaction.atomic
def recode(escalation: Escalation, source: str, *, evidence: str, actor: User) -> None:
    """Step 2: where the problem most likely comes from."""
    _begin(escalation, Kind.RECODING, evidence, actor)
    _store(escalation, Kind.RECODING, evidence, actor, source=AlarmSource(source).value)


@transaction.atomic
def replicate(
    escalation: Escalation, people: int = REPLICATION_DEFAULT, *, evidence: str, actor: User
) -> None:
    """Step 3: new `people` in each country and language. With no wave left, it only says so."""
    _begin(escalation, Kind.REPLICATION, evidence, actor)
    if people not in REPLICATION_PEOPLE:
        raise ValidationError({"people": _("Ask from 2 to 50 new people.")})
    drawn = {}
    if samples.sampling_wave(escalation.audit):
        cells = samples.replication_cells(escalation, people)
        drawn = samples.draw(escalation, Panel.REPLICATION, cells, actor)
    _store(escalation, Kind.REPLICATION, evidence, actor, **drawn)


@transaction.atomic
def target(
    escalation: Escalation, prevalence: float | None = None, *, evidence: str, actor: User
) -> None:
    """Step 4. Without an expected `prevalence`, it records that no sample is drawn."""
    _begin(escalation, Kind.TARGETED, evidence, actor)
    _require_complete(escalation, Kind.REPLICATION)
    drawn = {}
    if prevalence is not None:
        if not PREVALENCE[0] <= prevalence <= PREVALENCE[1]:
            raise ValidationError({"prevalence": _("Expect a prevalence from 0.01 to 0.5.")})
        critical = samples.is_critical(escalation)
        [cells] = samples.targeted_cells(escalation, prevalence)
        drawn = samples.draw(escalation, Panel.TARGETED, cells, actor) | {
            "prevalence": prevalence,
            "assurance": escalations.assurance(critical=critical),
            "respondents": escalations.respondents_needed(prevalence, critical=critical),
        }
    _store(escalation, Kind.TARGETED, evidence, actor, **drawn)


@transaction.atomic
def decide(
    escalation: Escalation,
    finding: str,
    *,
    country_rates: Collection[str] = (),
    critical_effect: bool = False,
    evidence: str,
    actor: User,
) -> None:
    """Step 5. A rate is only ever the country's own score: the decision says that it applies."""
    _begin(escalation, Kind.DECISION, evidence, actor)
    _require_complete(escalation, Kind.REPLICATION, Kind.TARGETED)
    decision = supported_decision(escalation, EventFinding(finding), country_rates, critical_effect)
    close(escalation.alarms.all(), AlarmEnding.DECIDED, actor)
    _store(escalation, Kind.DECISION, evidence, actor, **decision)


@transaction.atomic
def end_early(escalation: Escalation, ending: str, *, evidence: str, actor: User) -> None:
    _begin(escalation, Kind.EARLY_END, evidence, actor)
    require_early_ending(escalation, ending)
    close(escalation.alarms.all(), ending, actor)
    _store(escalation, Kind.EARLY_END, evidence, actor, ending=ending)


def require_early_ending(escalation: Escalation, ending: str) -> None:
    require_true_ending(escalation.alarms.all(), ending)
    if samples.is_critical(escalation) and ending != AlarmEnding.LAPSED:
        recoded = escalation.steps.filter(kind=Kind.RECODING).first()
        ours = recoded and recoded.details["source"] in escalations.AUDIT_SOURCES
        if not (ours and ending == AlarmEnding.AUDIT_FAULT):
            message = _(
                "A valid Critical event goes on to a decision, unless its source was recoded to "
                "the reference facts, the prompt or the participant."
            )
            raise Refused(message, rule="N10")


def _begin(escalation: Escalation, kind: Kind, evidence: str, actor: User) -> None:
    audit = escalation.audit
    begin_review(audit, actor)
    stored = visible_escalations(actor, audit).filter(pk=escalation.pk).first()
    if stored is None:
        raise Http404
    allowed = escalations.TRANSITIONS[stored.last_step]
    if not allowed:
        raise Refused(_("This escalation has ended."), rule="N09")
    if kind not in allowed:
        message = _("The steps go in order. The next one is “%(step)s”.")
        raise Refused(message % {"step": meaning(allowed[0])}, rule="N09")
    notes.require_evidence(evidence)
    # Verdicts given since the last recompute belong to this escalation, not to a new alarm.
    reconcile(audit, samples.observations_of(escalation))


def _store(escalation: Escalation, kind: Kind, evidence: str, actor: User, **details: Any) -> None:
    amendment = details.pop("amendment", None)
    step = Step.objects.create(
        escalation=escalation, kind=kind, details=details, amendment_id=amendment, made_by=actor
    )
    notes.keep(evidence, step=step)
    escalation.audit.log("escalation.stepped", actor=actor, escalation=escalation.number, step=kind)


def _require_complete(escalation: Escalation, *kinds: Kind) -> None:
    """Moving on when the first answers look right would be choosing the result."""
    for step, progress in samples.progress_of(escalation.steps.filter(kind__in=kinds)).items():
        if not progress.complete:
            message = _(
                "“%(step)s” is not finished. Slots without an answer: %(unanswered)s. "
                "Answers without a verdict: %(unjudged)s."
            )
            raise Refused(message % {"step": step, **vars(progress)}, rule="N09")
    standing = Sighting.objects.standing().filter(alarm__escalation=escalation)
    if standing.filter(observation__awaits_judges=True).exists():
        raise Refused(_("An answer in this escalation is back with its judges."), rule="N09")
