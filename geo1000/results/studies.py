"""The study of an audit's own records. For any audit, ask its `study_source`."""

from collections import Counter
from dataclasses import replace
from datetime import date

import polars as pl
from django.db.models import Max, Min, QuerySet

from geo1000.results.conduct import conduct_record
from languages.reporting import with_review
from panels.audits.design.scope import study_languages
from panels.audits.models import Audit, Wave
from panels.core.database.bulk import select_frame
from panels.countries.frame import current_frame
from panels.fieldwork.drawn_slots import drawn_slots
from panels.fieldwork.models import Observation
from panels.judging.reports import study_ratings
from panels.method.figures.unweighted_languages import with_unweighted_named
from panels.method.record import day
from panels.method.study import OBSERVATIONS, RATINGS, Cell, Study
from panels.method.vocabulary import Panel
from sentinels.alarms.reporting import alarm_record
from sentinels.cycle.design import countries_in_force

FIELDS = {name: name for name in OBSERVATIONS} | {
    "id": "code",
    "participant": "participant__pseudonym",
    "key": "pk",
}


def study_of(audit: Audit, last_wave: int | None = None) -> Study:
    """From wave 1 to `last_wave`, by default the latest that was opened."""
    if last_wave is None:
        last_wave = Wave.objects.filter(audit=audit, opened_at__isnull=False).count()
    stored = audit.observations.filter(wave__lte=last_wave)
    keyed = observation_frame(stored)
    observations = keyed.drop("key")
    ratings = study_ratings(audit).join(keyed.select("key", observation="id"), on="key")
    study = Study(
        header=audit.header,
        countries=countries_in_force(audit),
        languages=study_languages(audit),
        frame=_planned_frame(audit, last_wave),
        observations=observations,
        ratings=ratings.select(RATINGS.names()),
        measured=_measured(stored),
        record=conduct_record(audit, last_wave) | alarm_record(audit, observations, last_wave),
    )
    return with_unweighted_named(with_review(audit, study))


def _planned_frame(audit: Audit, last_wave: int) -> list[Cell]:
    planned: Counter[tuple[str, str]] = Counter()
    for slots in drawn_slots(audit):
        if slots.wave <= last_wave and slots.panel in (Panel.POPULATION, Panel.FAIRNESS):
            planned[slots.country, slots.language] += slots.people
    return [
        replace(cell, planned=planned[cell.country, cell.language]) for cell in current_frame(audit)
    ]


def _measured(observations: QuerySet[Observation]) -> tuple[date, date] | None:
    times = observations.aggregate(first=Min("observed_at"), last=Max("observed_at"))
    if times["first"] is None:
        return None
    return day(times["first"]), day(times["last"])


def observation_frame(observations: QuerySet[Observation]) -> pl.DataFrame:
    """Stored observations as a study holds them, each with its primary `key`."""
    return select_frame(observations, FIELDS).cast(OBSERVATIONS).cast({"key": pl.Int64})
