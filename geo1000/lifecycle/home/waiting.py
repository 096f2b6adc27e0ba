"""What waits for one person in many audits at once. It counts nothing, so one query will do."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from django.db.models import Exists, ExpressionWrapper, OuterRef, Q, QuerySet
from django.db.models.fields import BooleanField
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from geo1000.publishing.models import PrivateReport, PublicationRequest, PublishedCard
from panels.audits.models import Audit, Wave
from panels.audits.permissions import Permission, audits_for
from panels.collecting.runs.progress import stalled_lanes
from panels.core.models import User
from panels.fieldwork.models import Observation, ValidityCheck
from panels.fieldwork.validity import unchecked
from panels.judging.blinding import audits_with_results
from panels.judging.models import Draw
from sentinels.models import Alarm

_DRAWS = Draw.objects.filter(audit=OuterRef("audit"), wave=OuterRef("number"))
_UNDRAWN = Q(~Exists(_DRAWS), audit__assisted=True)


class Work(NamedTuple):
    title: str
    route: str
    waits: Q


def waiting_work(user: User, audits: Sequence[Audit]) -> dict[int, dict[str, str]]:
    """By audit, the address of each kind of work by its title."""
    kinds = list(_kinds(user))
    flags = (ExpressionWrapper(work.waits, BooleanField()) for work in kinds)
    rows = Audit.objects.filter(pk__in=[one.pk for one in audits]).values_list("pk", "slug", *flags)
    return {
        key: {
            work.title: reverse(work.route, args=[slug])
            for work, waits in zip(kinds, found, strict=True)
            if waits
        }
        for key, slug, *found in rows
    }


def waves_to_publish() -> QuerySet[Wave]:
    """Those that are closed and judged, and that no card or waiting request covers."""
    audit, number = OuterRef("audit"), OuterRef("number")
    unjudged = Observation.objects.filter(audit=audit, wave__lte=number, awaits_judges=True)
    return Wave.objects.filter(
        ~Exists(PublishedCard.objects.filter(audit=audit, request__last_wave__gte=number)),
        ~Exists(PublicationRequest.objects.filter(audit=audit, decision=None)),
        ~Exists(unjudged.exclude(lot__checked=False)),
        ~_UNDRAWN,
        audit__kind=Audit.Kind.LIVE,
        closed_at__isnull=False,
    )


def waves_to_hand_over() -> QuerySet[Wave]:
    """A sealed report will do, since a client's results may never be meant for the public."""
    reports = PrivateReport.objects.filter(
        audit=OuterRef("audit"), last_wave__gte=OuterRef("number"), decision__fingerprint__gt=""
    )
    return waves_to_publish().filter(~Exists(reports))


def _has(records: QuerySet[Any], audit: str = "audit") -> Q:
    return Q(Exists(records.filter(**{audit: OuterRef("pk")})))


def _kinds(user: User) -> Iterator[Work]:
    leads, captures, reviews = (
        Q(pk__in=audits_for(user, permission).values("pk"))
        for permission in (Permission.MANAGE, Permission.CAPTURE, Permission.REVIEW)
    )
    reviews &= Q(pk__in=audits_with_results(user).values("pk"))
    frozen, today = Q(frozen_at__isnull=False), timezone.localdate()
    draft = ~frozen & Q(kind__in=(Audit.Kind.LIVE, Audit.Kind.REHEARSAL))
    yield Work(_("Finish the design"), "lifecycle:home", leads & draft)

    under_way = Wave.objects.filter(opened_at__isnull=False, closed_at=None)
    due = _has(Wave.objects.filter(opened_at=None, starts_on__lte=today)) & ~_has(under_way)
    yield Work(_("Open the wave"), "lifecycle:home", leads & frozen & due)
    overdue = _has(under_way.filter(ends_on__lt=today))
    yield Work(_("Close the wave"), "lifecycle:home", leads & overdue)
    yield Work(
        _("Resume collecting"), "collecting:run", leads & _has(stalled_lanes(), "run__audit")
    )

    undrawn = _has(Wave.objects.filter(_UNDRAWN, closed_at__isnull=False))
    yield Work(_("Draw the checks"), "labels:latest", leads & undrawn)
    yield Work(
        _("Publish the closed waves"), "publishing:publish", leads & _has(waves_to_hand_over())
    )

    captured = _has(unchecked(Observation.objects.all()))
    yield Work(_("Check participants’ captures"), "observations:unchecked", captures & captured)
    removals = ValidityCheck.objects.filter(result=ValidityCheck.Result.REQUESTED, decision=None)
    yield Work(_("Decide on removals"), "observations:removals", reviews & _has(removals))
    alarms = _has(Alarm.objects.filter(ending=""))
    yield Work(_("Review alarms"), "sentinels:alarms", reviews & alarms)
    others = _has(PublicationRequest.objects.filter(decision=None).exclude(asked_by=user))
    yield Work(_("Approve or reject a card"), "publishing:publish", reviews & others)
    drafts = _has(PrivateReport.objects.filter(decision=None).exclude(made_by=user))
    yield Work(_("Approve or reject a report"), "reports:list", reviews & drafts)
