"""Which finding an answer belongs to, and each finding's counts for the snapshot."""

from typing import Any

import polars as pl
from django.db.models import Count, Exists, Min, OuterRef, Q, QuerySet, Subquery

from panels.audits.models import Audit, Entity, ReferenceFact
from panels.core.database.bulk import select_frame
from panels.countries.models import Country
from panels.fieldwork.models import Observation
from panels.judging.models import Rating
from panels.judging.verdicts import FAULTY
from panels.method.figures.language_review import NOT_PASSED
from panels.method.study import Study
from panels.method.vocabulary import ELIGIBLE, SCORED, Outcome
from panels.tables.spelling import normalize

NO_FACT = 0  # stands for the fact's id in a finding's key
FINDING = ["key", "entity"]
ANSWERS = pl.col("answers").sum()
CRITICAL = pl.col("answers").filter(pl.col("outcome") == Outcome.CRITICAL.value).sum()


def failing_answers(audit: Audit) -> QuerySet[Observation]:
    """Those that count and did not pass, each with the `fact` that it contradicts, or None.

    An answer is in one finding only. As with its kind of error, that is the fact cited most in
    support of its verdict, or else first.
    """
    cited = _citing().values("fact").annotate(times=Count("*"), first=Min("pk"))
    foremost = cited.order_by("-times", "first").values("fact")[:1]
    return _failing(audit).annotate(fact=Subquery(foremost))


def answers_of(
    audit: Audit, fact: ReferenceFact | None, entity: Entity | None = None
) -> QuerySet[Observation]:
    """With no fact, the answers that did not pass and for which no judge cited one."""
    if fact is None:
        return _failing(audit).filter(~Exists(_citing()), entity=entity)
    return cited_answers(audit, fact=fact).filter(Q(("fact", fact.pk)), entity=entity)


def cited_answers(audit: Audit, **lookup: Any) -> QuerySet[Observation]:
    """Starting from the ratings spares reading every answer."""
    ratings = audit.ratings.filter(**lookup)
    return failing_answers(audit).filter(pk__in=ratings.values("observation"))


def _failing(audit: Audit) -> QuerySet[Observation]:
    ineligible = Country.objects.filter(audit=audit).exclude(status__in=ELIGIBLE).values("code")
    answers = audit.observations.filter(invalid="", outcome__in=NOT_PASSED)
    return answers.exclude(country__in=ineligible)


def _citing() -> QuerySet[Rating]:
    """The outer answer's ratings that carry its verdict and cite a fact."""
    carrying = Rating.objects.carrying().filter(observation=OuterRef("pk"))
    return carrying.filter(outcome__in=FAULTY, fact__isnull=False)


def count_findings(audit: Audit, study: Study) -> list[dict[str, Any]]:
    """Each has its `key`, its `entity` and three tables, kept by column to be quick to read."""
    if audit.is_question_audit:
        place, cell = ["product", "language"], ["entity", "product", "language", "question"]
    else:
        place = cell = ["country", "language"]
    counts = _scored_answers(audit, study, [name for name in cell if name != "entity"])
    failing = counts.filter(pl.col("outcome") != Outcome.PASS.value)
    tables = {
        "places": _places(failing, place),
        "waves": _waves(failing, counts.group_by(*cell, "wave").agg(scored=ANSWERS), cell),
        "shares": failing.group_by(*FINDING, "language", "wave")
        .agg(ANSWERS)
        .sort("language", "wave"),
    }
    findings: dict[tuple[int, int], dict[str, Any]] = {}
    for name, table in tables.items():
        for columns in table.group_by(FINDING).agg(pl.all()).iter_rows(named=True):
            key, entity = columns.pop("key"), columns.pop("entity")
            finding = findings.setdefault((key, entity), {"key": key, "entity": entity or None})
            finding[name] = columns
    return list(findings.values())


def _scored_answers(audit: Audit, study: Study, cell: list[str]) -> pl.DataFrame:
    """The entity is given by its id, which is 0 in a population audit."""
    scored = study.observations.filter(pl.col("invalid").is_null(), pl.col("outcome").is_in(SCORED))
    if audit.is_question_audit:
        keys = {normalize("NFC", one.name.strip()): one.pk for one in audit.entities.all()}
        entity = pl.col("entity").cast(pl.String).replace_strict(keys, return_dtype=pl.Int64)
    else:
        eligible = [code for code, country in study.countries.items() if country.eligible]
        scored, entity = scored.filter(pl.col("country").is_in(eligible)), pl.lit(0, pl.Int64)
    cited = select_frame(cited_answers(audit, fact__isnull=False), {"id": "code", "key": "fact"})
    return (
        scored.join(cited.cast({"key": pl.Int64}), on="id", how="left")
        .with_columns(pl.col("key").fill_null(NO_FACT), entity=entity)
        .group_by(*FINDING, *cell, "wave", "outcome")
        .len("answers")
        .cast(dict.fromkeys(cell, pl.String))
    )


def _places(failing: pl.DataFrame, place: list[str]) -> pl.DataFrame:
    places = failing.group_by(*FINDING, *place).agg(ANSWERS, critical=CRITICAL)
    return places.sort("answers", *place, descending=[True, False, False])


def _waves(failing: pl.DataFrame, scored: pl.DataFrame, cell: list[str]) -> pl.DataFrame:
    """From the first wave that shows it. One that asked nothing in its cells says nothing."""
    first = pl.col("wave").min().over(FINDING).alias("first")
    cells = failing.select(*dict.fromkeys([*FINDING, *cell]), first).unique()
    there = cells.join(scored, on=cell).filter(pl.col("wave") >= pl.col("first"))
    asked = there.group_by(*FINDING, "wave").agg(pl.col("scored").sum())
    found = failing.group_by(*FINDING, "wave").agg(ANSWERS)
    return asked.join(found, on=[*FINDING, "wave"], how="left").fill_null(0).sort("wave")
