"""Keeping the stored alarms in step with the observations."""

from collections.abc import Sequence
from itertools import count
from typing import NamedTuple

import polars as pl
from django.db import connection, transaction
from django.db.models import Exists, F, Max, OuterRef, Q, QuerySet
from django.utils import timezone

from panels.audits import policies
from panels.audits.models import Audit
from panels.core.database.bulk import Among, insert_rows, select_frame
from panels.fieldwork.models import Observation
from panels.method.figures.alarms import Place
from panels.method.figures.countries import with_alarm_types
from panels.method.vocabulary import ELIGIBLE, AlarmEnding, AlarmType, Outcome, Panel
from sentinels.alarms.notice import give_notice
from sentinels.models import Alarm, Sighting

ALARMS_UPDATED = "alarms.updated"
# Outside the Sentinel Panel no other outcome raises an alarm, so most rows need no reading.
SUSPECT = Q(outcome__in=[Outcome.CRITICAL, Outcome.ACCESS_FAILURE]) | Q(panel=Panel.SENTINEL)
CODES = ("panel", "outcome", "error", "drift", "country", "language")


class Changes(NamedTuple):
    joining: list[tuple[int, Place]]
    lapsing: list[int]


def raise_alarms(audit: Audit) -> None:
    """Safe to repeat. Where nothing has changed it takes no lock and writes nothing."""
    if any(_changes(audit, audit.observations.all())):
        with transaction.atomic():
            policies.lock(audit)
            reconcile(audit, audit.observations.all())
    give_notice(audit)


def reconcile(audit: Audit, observations: QuerySet[Observation]) -> None:
    """Bring the alarms of these observations up to date. The caller has locked the audit."""
    joining, lapsing = _changes(audit, observations)
    if not joining and not lapsing:
        return
    now = timezone.now()
    Sighting.objects.filter(Among(F("pk"), lapsing)).update(lapsed_at=now)
    alarm_at = open_alarms_at(audit, [place for _observation, place in joining])
    stamp = connection.ops.adapt_datetimefield_value(now)
    rows = ((alarm_at[place], observation, stamp) for observation, place in joining)
    insert_rows(Sighting, ["alarm", "observation", "added_at"], rows)
    # A Critical alarm stays even so: removing its observation must not be a way to drop it (N10).
    empty = audit.alarms.filter(~Exists(Sighting.objects.standing().filter(alarm=OuterRef("pk"))))
    ended = (
        empty.filter(ending="", escalation=None)
        .exclude(type=AlarmType.CRITICAL)
        .update(ending=AlarmEnding.LAPSED, ended_at=now)
    )
    audit.log(ALARMS_UPDATED, actor=None, joined=len(joining), lapsed=len(lapsing), ended=ended)


def open_alarms_at(audit: Audit, places: Sequence[Place]) -> dict[Place, int]:
    """The id of each place's open alarm, which is opened where there is none."""
    rows = audit.alarms.filter(ending="").values_list("type", "country", "language", "pk")
    found = {(kind, country, language): pk for kind, country, language, pk in rows}
    numbers = count(audit.alarms.aggregate(last=Max("number", default=0))["last"] + 1)
    new = Alarm.objects.bulk_create(
        Alarm(audit=audit, number=next(numbers), type=kind, country=country, language=language)
        for kind, country, language in dict.fromkeys(places)
        if (kind, country, language) not in found
    )
    return found | {(alarm.type, alarm.country, alarm.language): alarm.pk for alarm in new}


def counting(audit: Audit, observations: QuerySet[Observation]) -> QuerySet[Observation]:
    """Those that can raise an alarm: valid, and from an eligible country."""
    eligible = audit.country_set.filter(status__in=ELIGIBLE).values("code")
    return observations.filter(invalid="", country__in=eligible)


def codes_of(observations: QuerySet[Observation], *more: str) -> pl.DataFrame:
    """What the rule reads, and the whole numbers named in `more`."""
    frame = select_frame(observations, {name: name for name in (*CODES, *more)})
    return frame.cast(dict.fromkeys(more, pl.Int64))


def _changes(audit: Audit, observations: QuerySet[Observation]) -> Changes:
    suspects = codes_of(counting(audit, observations).filter(SUSPECT), "id").sort("id")
    raised = with_alarm_types(suspects).select("id", "type", "country", "language")
    unseen = {pk: (kind, country, language) for pk, kind, country, language in raised.iter_rows()}
    held = Sighting.objects.standing().filter(alarm__audit=audit, observation__in=observations)
    lapsing = []
    for pk, observation, kind, reviewer, invalid, rejudged in held.values_list(
        *("pk", "observation", "alarm__type", "added_by"),
        *("observation__invalid", "observation__awaits_judges"),
    ):
        if observation in unseen and unseen[observation][0] == kind:
            del unseen[observation]
        elif invalid or not (reviewer or rejudged):
            lapsing.append(pk)
    return Changes(list(unseen.items()), lapsing)
