"""The study of an audit's own records. For any audit, ask its `study_source`."""

import re
from collections import Counter
from dataclasses import replace

import polars as pl
from django.db.models import Max, Min, Q, QuerySet

from geo1000.results.conduct import conduct_record
from geo1000.results.question_rows import question_rows, scored_answers
from geo1000.results.replies import reply_record
from languages.reporting import with_review
from panels.audits.design.scope import study_languages
from panels.audits.models import Audit, Prompt, Wave
from panels.audits.waves import Period
from panels.core.database.bulk import select_frame
from panels.countries.frame import current_frame
from panels.fieldwork.drawn_slots import drawn_slots
from panels.fieldwork.models import Observation
from panels.judging.labels.study import settled_labels, with_labels
from panels.judging.level_columns import spread_levels
from panels.judging.reports import study_ratings
from panels.method.figures.unweighted_languages import with_unweighted_named
from panels.method.record import day
from panels.method.study import OBSERVATIONS, OBSERVATIONS_2, RATINGS, Cell, Question, Study
from panels.method.vocabulary import Panel
from panels.tables.spelling import as_name
from sentinels.alarms.reporting import alarm_record
from sentinels.cycle.design import countries_in_force

ENGLISH = re.compile(r"en\b")
FIELDS = {name: name for name in OBSERVATIONS} | {
    "id": "code",
    "participant": "participant__pseudonym",
    "key": "pk",
}


def study_of(audit: Audit, last_wave: int | None = None) -> Study:
    """From wave 1 to `last_wave`, by default the latest that was opened."""
    if last_wave is None:
        last_wave = Wave.objects.filter(audit=audit, opened_at__isnull=False).count()
    of_its_kind = _question_study if audit.is_question_audit else _population_study
    study = of_its_kind(audit, last_wave)
    if audit.criteria:
        study = _with_criteria(study, audit)
    if audit.assisted:
        study = replace(
            study, observations=with_labels(study.completed(), settled_labels(audit), audit.rubric)
        )
    rated = spread_levels(study_ratings(audit), audit.rubric)
    ratings = rated.join(study.observations.select("key", observation="id"), "key")
    whole = replace(
        study,
        observations=study.observations.drop("key"),
        ratings=ratings.drop("key").select(*RATINGS, pl.exclude(RATINGS)),
        record=conduct_record(audit, last_wave)
        | dict(study.record)
        | reply_record(audit, last_wave),
    )
    reviewed = with_review(audit, whole)
    return reviewed if audit.is_question_audit else with_unweighted_named(reviewed)


def unjudged_rows(study: Study) -> int:
    """Answers that came, and whose verdict a figure waits for."""
    judged = [tag for tag, language in study.languages.items() if language.judged]
    waits = pl.col("outcome").is_null() & pl.col("language").is_in(judged)
    if "checked" in study.observations:
        waits &= pl.col("checked")
    if "missing" in study.observations:
        waits &= ~pl.col("missing")
    return study.observations.filter(waits).height


def _with_criteria(study: Study, audit: Audit) -> Study:
    judged = select_frame(audit.observations.exclude(levels=""), {"key": "pk", "levels": "levels"})
    rows = study.observations.join(
        judged.cast({"key": pl.Int64}), "key", "left", maintain_order="left"
    )
    # A verdict may have come between the two reads.
    rows = rows.with_columns(levels=pl.when(pl.col("outcome").is_not_null()).then("levels"))
    return replace(
        study,
        observations=spread_levels(rows, audit.rubric),
        criteria={one.key: one.in_study for one in audit.rubric},
    )


def _population_study(audit: Audit, last_wave: int) -> Study:
    stored = audit.observations.filter(wave__lte=last_wave)
    # Method 1 knows no question, and its studies keep their bytes.
    prompts = audit.prompt_set.all() if audit.method_version > 1 else None
    observations = observation_frame(stored, prompts)
    return Study(
        header=audit.header,
        countries=countries_in_force(audit),
        languages=study_languages(audit),
        frame=_planned_frame(audit, last_wave),
        observations=observations,
        measured=_measured(_periods(stored)),
        record=alarm_record(audit, observations.drop("key"), last_wave),
        questions={} if prompts is None else _questions(audit, prompts, last_wave),
    )


def _question_study(audit: Audit, last_wave: int) -> Study:
    in_force = Q(from_wave__lte=max(last_wave, 1))
    periods = _periods(scored_answers(audit, last_wave))
    return Study(
        header=audit.header,
        countries={},
        languages=study_languages(audit),
        frame=[],
        observations=question_rows(audit, last_wave),
        measured=_measured(periods),
        questions=_questions(audit, audit.prompt_set.filter(in_force, is_open=False), last_wave),
        products={
            as_name(one.name): one.surface.strip() for one in audit.products.filter(in_force)
        },
        entities={as_name(one.name): one.role for one in audit.entities.filter(in_force)},
        periods=periods,
    )


def _questions(audit: Audit, prompts: QuerySet[Prompt], last_wave: int) -> dict[str, Question]:
    """Each with a wording that the last wave asked, since no other may become public."""
    languages = audit.language_set.filter(from_wave__lte=last_wave).values("tag")
    asked = audit.prompttext_set.filter(
        from_wave__lte=last_wave, prompt__asked=True, language__in=languages
    )
    rows = asked.order_by("-pk").values_list("prompt", "language", "text")
    wordings: dict[int, str] = {}
    for prompt, _tag, text in sorted(rows, key=lambda row: (not ENGLISH.match(row[1]), row[1])):
        wordings.setdefault(prompt, " ".join(text.split()))
    return {
        as_name(one.name): Question(as_name(one.topic), wordings.get(one.pk, "")) for one in prompts
    }


def _planned_frame(audit: Audit, last_wave: int) -> list[Cell]:
    planned: Counter[tuple[str, str]] = Counter()
    for slots in drawn_slots(audit):
        if slots.wave <= last_wave and slots.panel in (Panel.POPULATION, Panel.FAIRNESS):
            planned[slots.country, slots.language] += slots.people
    return [
        replace(cell, planned=planned[cell.country, cell.language]) for cell in current_frame(audit)
    ]


def _periods(observations: QuerySet[Observation]) -> dict[int, Period]:
    times = observations.values_list("wave").annotate(Min("observed_at"), Max("observed_at"))
    return {wave: (day(first), day(last)) for wave, first, last in times.order_by("wave") if first}


def _measured(periods: dict[int, Period]) -> Period | None:
    days = [one for period in periods.values() for one in period]
    return (min(days), max(days)) if days else None


def observation_frame(
    observations: QuerySet[Observation], prompts: QuerySet[Prompt] | None = None
) -> pl.DataFrame:
    """As a population study holds them, each with its primary `key`, and its question if asked."""
    fields = FIELDS if prompts is None else FIELDS | {"question": "prompt"}
    rows = select_frame(observations, fields).cast(OBSERVATIONS).cast({"key": pl.Int64})
    if prompts is None:
        return rows
    names = {str(prompt.pk): as_name(prompt.name) for prompt in prompts}
    question = pl.col("question").replace(names)
    return rows.with_columns(question.cast(OBSERVATIONS_2["question"]))
