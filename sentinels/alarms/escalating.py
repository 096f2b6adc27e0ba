"""The five steps of §14. `protocol.TRANSITIONS` holds their order."""

from collections import Counter
from collections.abc import Collection
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction
from django.http import Http404
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from panels.audits.models import Audit, Snapshot
from panels.core.codes import meaning
from panels.core.errors import Refused
from panels.core.models import User
from panels.core.names import country_name
from panels.fieldwork.models import Observation
from panels.method.vocabulary import AlarmEnding, AlarmSource, AlarmType, EventFinding, Panel
from panels.method.vocabulary import EscalationStep as Kind
from sentinels.alarms import notes, protocol, samples
from sentinels.alarms.access import begin_review, visible_escalations
from sentinels.alarms.actions import close, require_true_ending, waiting_alarms
from sentinels.alarms.raising import reconcile, standing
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
    sighted = Sighting.objects.filter(alarm__in=chosen).values("observation")
    reconcile(audit, Observation.objects.filter(pk__in=sighted))
    valid = Counter(standing().filter(alarm__in=chosen).values_list("alarm", flat=True))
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
            "assurance": protocol.assurance(critical=critical),
            "respondents": protocol.respondents_needed(prevalence, critical=critical),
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
    witnesses = samples.witnesses(escalation)
    critical = standing().filter(alarm__escalation=escalation, alarm__type=AlarmType.CRITICAL)
    critical_in = sorted(set(critical.values_list("alarm__country", flat=True)))
    _require_supported(EventFinding(finding), witnesses.total(), critical=bool(critical_in))
    confirmed = finding != EventFinding.NOT_CONFIRMED
    for country in country_rates:
        _require_rate(escalation.audit, country, witnesses[country], finding)
    if critical_effect and not (confirmed and critical_in):
        raise Refused(_("Only a confirmed Critical event affects conformance."), rule="N10")
    close(escalation.alarms.all(), AlarmEnding.DECIDED, actor)
    _store(
        *(escalation, Kind.DECISION, evidence, actor),
        finding=finding,
        people=witnesses.total(),
        country_rates=sorted(set(country_rates)),
        critical_effect=critical_effect,
        confirmed_critical=critical_in if confirmed else [],
    )


@transaction.atomic
def end_early(escalation: Escalation, ending: str, *, evidence: str, actor: User) -> None:
    _begin(escalation, Kind.EARLY_END, evidence, actor)
    require_true_ending(escalation.alarms.all(), ending)
    if samples.is_critical(escalation) and ending != AlarmEnding.LAPSED:
        recoded = escalation.steps.filter(kind=Kind.RECODING).first()
        ours = recoded and recoded.details["source"] in protocol.AUDIT_SOURCES
        if not (ours and ending == AlarmEnding.AUDIT_FAULT):
            message = _(
                "A valid Critical event goes on to a decision, unless its source was recoded to "
                "the reference facts, the prompt or the participant."
            )
            raise Refused(message, rule="N10")
    close(escalation.alarms.all(), ending, actor)
    _store(escalation, Kind.EARLY_END, evidence, actor, ending=ending)


def scored_countries(audit: Audit) -> set[str]:
    """Those that have a score in the latest figures."""
    card = Snapshot.objects.get(audit=audit).card
    rows = card["countries"]["rows"] if card else {}
    return {code for code, row in rows.items() if row["score"]}


def _begin(escalation: Escalation, kind: Kind, evidence: str, actor: User) -> None:
    audit = escalation.audit
    begin_review(audit, actor)
    stored = visible_escalations(actor, audit).filter(pk=escalation.pk).first()
    if stored is None:
        raise Http404
    allowed = protocol.TRANSITIONS[stored.last_step]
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
    if standing().filter(alarm__escalation=escalation, observation__awaits_judges=True).exists():
        raise Refused(_("An answer in this escalation is back with its judges."), rule="N09")


def _require_supported(finding: EventFinding, people: int, *, critical: bool) -> None:
    repeated = people >= protocol.PEOPLE_IN_A_PATTERN
    if finding == EventFinding.PATTERN and not repeated:
        raise Refused(_("A pattern needs the event from at least two people."), rule="N09")
    if finding == EventFinding.SINGLE_EVENT and not people:
        raise Refused(_("No valid observation shows the event any longer."), rule="N09")
    if finding == EventFinding.NOT_CONFIRMED and critical and repeated:
        raise Refused(_("Several people saw this Critical event, so it is confirmed."), rule="N10")


def _require_rate(audit: Audit, country: str, people: int, finding: str) -> None:
    name = {"country": country_name(country)}
    if finding != EventFinding.PATTERN or people < protocol.PEOPLE_IN_A_PATTERN:
        message = _("A rate for %(country)s needs a repeated pattern there, not a single event.")
        raise Refused(message % name, rule="N02")
    if country not in scored_countries(audit):
        message = _("%(country)s has not earned a score, so it can have no rate.")
        raise Refused(message % name, rule="N03")
