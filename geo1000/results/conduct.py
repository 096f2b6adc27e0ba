"""What a card says of how the audit was run. It will be public, so it names nobody."""

from collections.abc import Iterable, Iterator
from itertools import groupby, islice
from typing import Any

import msgspec
from django.db.models import Count, Q, QuerySet
from django.utils import timezone

from languages.assessments.model_made import model_made_languages
from panels.audits.models import Audit, Language, Wave
from panels.collecting.runs.reporting import collection_record
from panels.fieldwork.askers import unattributed
from panels.fieldwork.models import Observation, ValidityCheck
from panels.fieldwork.personal_details import PEOPLE_FOR_A_LABEL
from panels.judging.labels.study import labelling_record
from panels.judging.quality.pausing import sent_back_record
from panels.judging.reports import settled_without_a_third
from panels.method.figures.conduct import (
    Amendment,
    Arrival,
    Collection,
    Conduct,
    ConductRecord,
    EarlyClose,
    EarlyOpen,
    ModelLabel,
)
from panels.method.record import day
from panels.tables.spelling import as_name

LABELS_IN_A_WAVE = 5


def conduct_record(audit: Audit, last_wave: int) -> dict[str, Any]:
    assert audit.frozen_at
    observations = audit.observations.filter(wave__lte=last_wave)
    waves = list(audit.wave_set.all())
    versions = list(audit.versions.defer("design"))
    plans = dict(audit.language_set.filter(judged=True).values_list("tag", "judging_plan"))
    removals = audit.validity_checks.filter(
        result=ValidityCheck.Result.APPLIED, after_verdict=True, observation__wave__lte=last_wave
    )
    of_its_kind = _of_questions if audit.is_question_audit else _of_a_population
    further: dict[str, Any] = {
        **settled_without_a_third(audit, last_wave),
        **sent_back_record(audit, last_wave),
        **labelling_record(audit, last_wave),
        **of_its_kind(observations),
        **removals.exclude(reason="").aggregate(
            removed_after_verdict=Count("observation", distinct=True),
            removed_without_review=Count("observation", distinct=True, filter=Q(independent=False)),
        ),
        **observations.filter(origin=Observation.Origin.IMPORT).aggregate(
            imported=Count("*"),
            imported_undated=Count("pk", filter=Q(observed_at=None)),
            observed_before_freeze=Count("pk", filter=Q(observed_at__lt=audit.frozen_at)),
        ),
    }
    conduct = Conduct(
        frozen_on=day(audit.frozen_at),
        amendments=[Amendment(v.number, day(v.made_at), v.reason) for v in versions[1:]],
        early_opens=list(filter(None, map(early_open, waves[:last_wave]))) or msgspec.UNSET,
        early_closes=[
            EarlyClose(wave.number, day(wave.closed_at), wave.ends_on, wave.early_close_reason)
            for wave in waves[:last_wave]
            if wave.closed_at and wave.early_close_reason
        ],
        single_rated=[tag for tag in plans if plans[tag] == Language.JudgingPlan.SINGLE],
        partly_double_rated=[tag for tag in plans if plans[tag] == Language.JudgingPlan.SAMPLED],
        collection=[Collection(**row) for row in collection_record(audit, last_wave)]
        or msgspec.UNSET,
        model_made=model_made_languages(audit, last_wave) or msgspec.UNSET,
        **further,
    )
    record: dict[str, Any] = msgspec.to_builtins(ConductRecord(len(versions), len(waves), conduct))
    return record


def early_open(wave: Wave) -> EarlyOpen | None:
    """Before its first day both in the site's zone and in UTC, in which the card gives days."""
    at = wave.opened_at
    if at and max(day(at), timezone.localdate(at)) < wave.starts_on:
        return EarlyOpen(wave.number, day(at), wave.starts_on)
    return None


def _of_a_population(observations: QuerySet[Observation]) -> dict[str, Any]:
    common = _label_counts(observations).filter(people__gte=PEOPLE_FOR_A_LABEL)
    return {
        "model_labels": list(_most_seen(common)),
        **{name: count for name, count in unattributed(observations).items() if count},
    }


def _of_questions(observations: QuerySet[Observation]) -> dict[str, Any]:
    # Only what a participant typed may be about themselves.
    impersonal = Q(participant=None) | Q(origin=Observation.Origin.AUDITOR)
    served = (
        _label_counts(observations, "product__name")
        .annotate(impersonal=Count("pk", filter=impersonal))
        .filter(Q(impersonal__gt=0) | Q(people__gte=PEOPLE_FOR_A_LABEL))
    )
    arrivals = observations.values_list("product__name", "origin").annotate(
        answers=Count("*"), scored=Count("entity")
    )
    return {
        "model_labels": list(_most_seen(served)),
        "arrivals": [Arrival(as_name(name), way, n) for name, way, n, _scored in sorted(arrivals)],
        "open_answers": sum(answers - scored for *_way, answers, scored in arrivals),
    }


def _label_counts(observations: QuerySet[Observation], *by: str) -> QuerySet[Any, Any]:
    labelled = observations.filter(invalid="").exclude(model_label="")
    counts: QuerySet[Any, Any] = labelled.values("wave", "model_label", *by).annotate(
        rows=Count("*"), people=Count("participant", distinct=True)
    )
    return counts


def _most_seen(counts: Iterable[dict[str, Any]]) -> Iterator[ModelLabel]:
    def place(row: dict[str, Any]) -> tuple[int, Any]:
        return row["wave"], as_name(
            row["product__name"]
        ) if "product__name" in row else msgspec.UNSET

    ordered = sorted(counts, key=lambda row: (place(row), -row["rows"], row["model_label"]))
    for (wave, product), rows in groupby(ordered, key=place):
        for row in islice(rows, LABELS_IN_A_WAVE):
            yield ModelLabel(wave, row["model_label"], row["rows"], product)
