"""The alarms' part of record.json. It is public: codes, counts and dates, and nothing else."""

from collections import Counter, defaultdict
from typing import Any

import msgspec
import polars as pl
from django.db.models import Exists, F, OuterRef, Q, QuerySet

from panels.audits.models import Audit
from panels.core.database.bulk import Among
from panels.method.figures.alarms import (
    Decision,
    RecordedAlarm,
    RecordedEscalation,
    Sample,
    StepTaken,
)
from panels.method.figures.countries import with_alarm_types
from panels.method.figures.escalations import TRANSITIONS
from panels.method.record import day
from panels.method.vocabulary import (
    AlarmEnding,
    AlarmSource,
    AlarmType,
    EscalationStep,
    EventFinding,
)
from sentinels.alarms import samples
from sentinels.models import Alarm, Escalation, Sighting, Step

Waves = defaultdict[tuple[int, bool], Counter[int]]  # by alarm, and whether by rule
Progress = dict[Step, samples.Progress]
NO_SAMPLE = Sample(slots=0, people=0, recurred=0)


def alarm_record(audit: Audit, observations: pl.DataFrame, last_wave: int) -> dict[str, Any]:
    """For a study of `observations`. An open alarm that they raise by themselves needs no entry."""
    # Read first: as a subquery it makes PostgreSQL scan every observation, for a few alarms.
    beyond = list(_beyond_the_rules(audit).values_list("pk", flat=True))
    sightings = Sighting.objects.filter(Among(F("alarm"), beyond))
    covered = sightings.filter(observation__wave__lte=last_wave)
    stored = audit.alarms.filter(pk__in=covered.values("alarm"))
    alarms = list(stored.order_by("number"))
    if not alarms:
        return {}
    waves = _waves(sightings.standing(), observations)
    under_way = {alarm.escalation_id for alarm in alarms if not alarm.ending}
    named = {alarm.escalation_id for alarm in alarms if alarm.escalation_id}
    escalations = audit.escalations.filter(pk__in=named)
    by_id = {one.pk: one for one in escalations.prefetch_related("steps", "alarms").order_by("pk")}
    steps = (step for one in by_id.values() for step in one.steps.all())
    progress = samples.progress_of(steps, last_wave)
    part: dict[str, Any] = msgspec.to_builtins(
        {
            "alarms": [
                _alarm(alarm, waves, by_id.get(alarm.escalation_id or 0)) for alarm in alarms
            ],
            "escalations": [_escalation(one, under_way, progress) for one in by_id.values()],
        },
        str_keys=True,
    )
    return part


def _beyond_the_rules(audit: Audit) -> QuerySet[Alarm]:
    standing = Sighting.objects.standing()
    rejudged = standing.filter(observation__in=audit.observations.filter(awaits_judges=True))
    return audit.alarms.filter(
        Q(escalation__isnull=False)
        | ~Q(ending="")
        | ~Exists(standing.filter(alarm=OuterRef("pk")))
        | Q(pk__in=standing.filter(added_by__isnull=False).values("alarm"))
        | Q(pk__in=rejudged.values("alarm"))
    )


def _waves(sightings: QuerySet[Sighting], observations: pl.DataFrame) -> Waves:
    """Counted against the study's own rows, which may be newer or older than the alarms."""
    schema = {"id": pl.String, "alarm": pl.Int64, "kind": pl.String, "reviewer": pl.Int64}
    rows = sightings.values_list("observation__code", "alarm", "alarm__type", "added_by")
    held = pl.DataFrame(list(rows), schema, orient="row")
    seen = observations.filter(pl.col("invalid").is_null()).join(held, on="id")
    raised = with_alarm_types(seen).filter(pl.col("type").cast(pl.String) == pl.col("kind"))
    named = seen.drop_nulls("reviewer").join(raised, on=["id", "alarm"], how="anti")
    waves: Waves = defaultdict(Counter)
    for by_rule, frame in ((True, raised), (False, named)):
        counts = frame.group_by("alarm", "wave").len().sort("wave")
        for alarm, wave, found in counts.iter_rows():
            waves[alarm, by_rule][wave] = found
    return waves


def _alarm(alarm: Alarm, waves: Waves, escalation: Escalation | None) -> RecordedAlarm:
    return RecordedAlarm(
        type=AlarmType(alarm.type),
        country=alarm.country,
        language=alarm.language,
        raised_on=day(alarm.raised_at),
        by_rule=dict(waves[alarm.pk, True]),
        by_reviewer=dict(waves[alarm.pk, False]),
        escalation=escalation.number if escalation else None,
        ending=AlarmEnding(alarm.ending) if alarm.ending else None,
        ended_on=day(alarm.ended_at) if alarm.ended_at else None,
    )


def _escalation(
    escalation: Escalation, under_way: set[int | None], progress: Progress
) -> RecordedEscalation:
    steps = {EscalationStep(step.kind): step for step in escalation.steps.all()}
    if escalation.pk in under_way:
        # It may have ended since its alarms were read.
        steps = {kind: step for kind, step in steps.items() if TRANSITIONS[kind]}
    recoding, decision = steps.get(EscalationStep.RECODING), steps.get(EscalationStep.DECISION)
    return RecordedEscalation(
        number=escalation.number,
        steps=[StepTaken(kind, day(step.made_at)) for kind, step in steps.items()],
        source=AlarmSource(recoding.details["source"]) if recoding else None,
        replication=_sample(steps.get(EscalationStep.REPLICATION), progress),
        targeted=_sample(steps.get(EscalationStep.TARGETED), progress),
        decision=_decision(decision.details) if decision else None,
    )


def _sample(step: Step | None, progress: Progress) -> Sample | None:
    if step is None:
        return None
    drawn = progress.get(step)
    return Sample(drawn.slots, drawn.people, drawn.recurred) if drawn else NO_SAMPLE


def _decision(details: dict[str, Any]) -> Decision:
    return Decision(
        finding=EventFinding(details["finding"]),
        people=details["people"],
        country_rates=details["country_rates"],
        critical_effect=details["critical_effect"],
    )
