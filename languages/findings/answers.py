"""Which finding an answer belongs to, and each finding's counts for the snapshot."""

from typing import Any

import polars as pl
from django.db.models import Count, Exists, Min, OuterRef, Q, QuerySet, Subquery

from panels.audits.models import Audit, ReferenceFact
from panels.core.database.bulk import select_frame
from panels.countries.models import Country
from panels.fieldwork.models import Observation
from panels.judging.models import Rating
from panels.judging.verdicts import FAULTY
from panels.method.figures.language_review import NOT_PASSED
from panels.method.study import Study
from panels.method.vocabulary import ELIGIBLE, SCORED, Outcome

NO_FACT = 0  # stands for the fact's id in a finding's key
CELL = ["country", "language"]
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


def answers_of(audit: Audit, fact: ReferenceFact | None) -> QuerySet[Observation]:
    """With None, the answers that did not pass and for which no judge cited a fact."""
    if fact is None:
        return _failing(audit).filter(~Exists(_citing()))
    return cited_answers(audit, fact=fact).filter(Q(("fact", fact.pk)))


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
    """Each has its `key` and three tables, kept by column so that they are quick to read."""
    counts = _scored_answers(audit, study)
    scored = counts.group_by(*CELL, "wave").agg(scored=ANSWERS)
    failing = counts.filter(pl.col("outcome") != Outcome.PASS.value)
    return [
        {
            "key": key,
            "places": _places(rows).to_dict(as_series=False),
            "waves": _waves(rows, scored).to_dict(as_series=False),
            "shares": _shares(rows).to_dict(as_series=False),
        }
        for (key,), rows in failing.group_by("key")
    ]


def _scored_answers(audit: Audit, study: Study) -> pl.DataFrame:
    eligible = [code for code, country in study.countries.items() if country.eligible]
    scored = study.observations.filter(
        pl.col("invalid").is_null(),
        pl.col("outcome").is_in(SCORED),
        pl.col("country").is_in(eligible),
    )
    cited = select_frame(cited_answers(audit, fact__isnull=False), {"id": "code", "key": "fact"})
    return (
        scored.join(cited.cast({"key": pl.Int64}), on="id", how="left")
        .group_by(pl.col("key").fill_null(NO_FACT), *CELL, "wave", "outcome")
        .len("answers")
        .cast(dict.fromkeys(CELL, pl.String))
    )


def _places(rows: pl.DataFrame) -> pl.DataFrame:
    places = rows.group_by(CELL).agg(ANSWERS, critical=CRITICAL)
    return places.sort("answers", *CELL, descending=[True, False, False])


def _waves(rows: pl.DataFrame, scored: pl.DataFrame) -> pl.DataFrame:
    """From the first wave that shows it. One that asked nobody in its cells says nothing."""
    there = scored.join(rows, on=CELL, how="semi").filter(pl.col("wave") >= rows["wave"].min())
    asked = there.group_by("wave").agg(pl.col("scored").sum())
    found = rows.group_by("wave").agg(ANSWERS)
    return found.join(asked, on="wave", how="right").fill_null(0).sort("wave")


def _shares(rows: pl.DataFrame) -> pl.DataFrame:
    return rows.group_by("language", "wave").agg(ANSWERS).sort("language", "wave")
