"""What a reviewer does with alarms outside an escalation."""

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import QuerySet
from django.http import Http404
from django.utils import timezone
from django.utils.translation import gettext as _

from panels.audits.models import Audit
from panels.core.errors import Refused
from panels.core.models import User
from panels.judging.blinding import sees_verdicts, visible_observations
from panels.method.vocabulary import AlarmEnding, AlarmType
from sentinels.alarms import notes
from sentinels.alarms.access import begin_review, visible_alarms
from sentinels.alarms.notice import give_notice
from sentinels.alarms.raising import counting, open_alarms_at
from sentinels.models import Alarm, Sighting

MOST_AT_ONCE = 200


@transaction.atomic
def raise_alarm(audit: Audit, observation: str, kind: str, *, evidence: str, actor: User) -> Alarm:
    """Name, by its id, an observation in which the rules missed something."""
    begin_review(audit, actor)
    if not sees_verdicts(actor, audit):
        raise Refused(_("You record answers in this audit, so wait until the wave has closed."))
    judged = counting(audit, visible_observations(actor, audit)).filter(awaits_judges=False)
    seen = judged.filter(code=observation).first()
    if seen is None:
        message = _("Give the id of a valid, judged observation from an eligible country.")
        raise ValidationError({"observation": message})
    notes.require_evidence(evidence)
    if known := Sighting.objects.standing().filter(observation=seen, alarm__type=kind).first():
        message = _("This observation is already in alarm %(number)s.")
        raise Refused(message % {"number": known.alarm.number})
    place = AlarmType(kind).value, seen.country, seen.language
    sighting = Sighting.objects.create(
        alarm_id=open_alarms_at(audit, [place])[place], observation=seen, added_by=actor
    )
    notes.keep(evidence, sighting=sighting)
    give_notice(audit)
    audit.log("alarm.raised", actor=actor, alarm=sighting.alarm.number)
    return sighting.alarm


@transaction.atomic
def end_alarms(audit: Audit, alarms: list[int], ending: str, *, evidence: str, actor: User) -> None:
    begin_review(audit, actor)
    found = endable_alarms(audit, alarms, actor)
    notes.require_evidence(evidence)
    chosen = audit.alarms.filter(number__in=alarms)
    require_true_ending(chosen, ending)
    close(chosen, ending, actor)
    for alarm in found:
        notes.keep(evidence, ended=alarm)
    audit.log("alarms.ended", actor=actor, alarms=sorted(set(alarms)), ending=ending)


def endable_alarms(audit: Audit, numbers: list[int], actor: User) -> list[Alarm]:
    alarms = waiting_alarms(audit, numbers, actor)
    if any(alarm.critical for alarm in alarms):
        raise Refused(_("A Critical alarm can end only in an escalation."), rule="N10")
    return alarms


def waiting_alarms(audit: Audit, numbers: list[int], actor: User) -> list[Alarm]:
    """These alarms, which must be open and in no escalation."""
    if not 0 < len(numbers) <= MOST_AT_ONCE:
        message = _("Choose from 1 to %(limit)s alarms.") % {"limit": MOST_AT_ONCE}
        raise ValidationError({"alarms": message})
    alarms = list(visible_alarms(actor, audit).filter(number__in=numbers).order_by("number"))
    if len(alarms) < len(set(numbers)):
        raise Http404
    for alarm in alarms:
        if alarm.ending or alarm.escalation_id:
            message = _("Alarm %(number)s has ended, or is in an escalation already.")
            raise Refused(message % {"number": alarm.number}, rule="N09")
    return alarms


def require_true_ending(alarms: QuerySet[Alarm], ending: str) -> None:
    """The card prints the reason, so it must agree with the records."""
    if AlarmEnding(ending) == AlarmEnding.DECIDED:
        raise Refused(_("A decision comes after the other four steps."), rule="N09")
    standing = Sighting.objects.standing().filter(alarm__in=alarms)
    if ending == AlarmEnding.LAPSED and standing.exists():
        raise Refused(_("A valid observation still raises this alarm."), rule="N09")


def close(alarms: QuerySet[Alarm], ending: str, actor: User) -> None:
    alarms.update(ending=ending, ended_at=timezone.now(), ended_by=actor)
