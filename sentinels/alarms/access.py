"""Which alarms a person may see. An alarm gives a verdict away, so blinding reaches it."""

from django.db.models import Case, Count, F, OuterRef, Prefetch, QuerySet, Subquery, When
from django.db.models.functions import Coalesce

from panels.audits import policies
from panels.audits.models import Audit
from panels.audits.permissions import Permission, permissions_of, require
from panels.core.models import User
from panels.judging.blinding import blind_languages, sees_verdicts, visible_observations
from panels.method.figures.escalations import BY_SEVERITY
from sentinels.models import Alarm, Escalation, Sighting, Step

READING = Permission.READ_HISTORY


def visible_alarms(user: User, audit: Audit) -> QuerySet[Alarm]:
    alarms = audit.alarms.all()
    if READING not in permissions_of(user, audit) or not sees_verdicts(user, audit):
        return alarms.none()
    if not blind_languages(user, audit):
        return alarms
    # Only an answer that went back to its judges can be both in an alarm and still to rate.
    rejudged = Sighting.objects.filter(alarm__audit=audit, observation__awaits_judges=True)
    readable = visible_observations(user, audit).filter(awaits_judges=True)
    return alarms.exclude(pk__in=rejudged.exclude(observation__in=readable).values("alarm"))


def visible_escalations(user: User, audit: Audit) -> QuerySet[Escalation]:
    alarms = visible_alarms(user, audit)
    hidden = audit.alarms.filter(escalation__isnull=False).exclude(pk__in=alarms)
    return audit.escalations.exclude(pk__in=hidden.values("escalation"))


def open_count(user: User, audit: Audit) -> int:
    return visible_alarms(user, audit).filter(ending="").count()


def with_counts(alarms: QuerySet[Alarm]) -> QuerySet[Alarm]:
    """With their `observations`, in order of `urgency`: by severity, and then by age."""
    severity = Case(*(When(type=kind, then=rank) for rank, kind in enumerate(BY_SEVERITY)))
    # A subquery runs only for the page that is shown; a join would count for every alarm.
    held = Sighting.objects.standing().filter(alarm=OuterRef("pk")).values("alarm")
    observations = Coalesce(Subquery(held.annotate(total=Count("pk")).values("total")), 0)
    counted = alarms.annotate(observations=observations, urgency=severity * 10**8 + F("number"))
    return counted.select_related("escalation").order_by("urgency")


def with_history(escalations: QuerySet[Escalation]) -> QuerySet[Escalation]:
    steps = Step.objects.select_related("made_by", "note")
    return escalations.prefetch_related("alarms", Prefetch("steps", steps))


def begin_review(audit: Audit, actor: User) -> None:
    """First in a reviewer's action. Whatever writes alarms holds the audit's lock."""
    require(actor, Permission.REVIEW, audit)
    policies.require_frozen(policies.lock(audit))
