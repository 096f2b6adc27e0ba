"""What an observation has been rated already, and whether a file's rating can join that."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

import polars as pl
from django.db import connection
from django.db.models import Exists, F, OuterRef

from geo1000.workflow.observations.imports.base import (
    differences,
)
from geo1000.workflow.observations.sight import Sight
from panels.core.database.bulk import look_up
from panels.fieldwork.texts import fold
from panels.judging.models import Rating
from panels.judging.verdicts import Stage
from panels.method.vocabulary import N_, Outcome

Row = dict[str, Any]

CODES = ("stage", "outcome", "error", "drift")
TEXTS = ("claim", "note", "reason")
# The site's own judges are labelled so. A stranger of the same label must stay another person.
OWN_LABEL = re.compile(r"judge-\d+")
IMPORTED = "imported-"


@dataclass
class Rated:
    """An observation that the file names, with its stored ratings and the file's new ones."""

    key: int
    country: str
    language: str
    outcome: str
    erased: bool
    stored: list[Row] = field(default_factory=list)
    new: list[Row] = field(default_factory=list)

    @property
    def standing(self) -> list[Row]:
        return [rating for rating in self.stored if rating["counts"]]


def find_rated(sight: Sight, codes: pl.Series) -> dict[str, Rated]:
    observations = sight.observations
    if connection.in_atomic_block:
        # While they are stored, no judge may rate the same answers.
        observations = observations.select_for_update(no_key=True, of=["self"]).order_by("pk")
    found = observations.values_list(
        "code", "pk", "country", "language", "outcome", "participant__erased_at"
    )
    rated = {
        code: Rated(key, country, language, outcome, erased_at is not None)
        for code, key, country, language, outcome, erased_at in look_up(found, "code", codes)
    }
    by_key = {each.key: each for each in rated.values()}
    counts = Exists(Rating.objects.standing().filter(pk=OuterRef("pk")))
    ratings = Rating.objects.order_by("pk").values(
        "observation",
        "judge_label",
        "imported",
        "other_errors",
        *CODES,
        counts=counts,
        statement=F("fact__statement"),
        **{name: F(f"text__{name}") for name in TEXTS},
    )
    for rating in look_up(ratings, "observation", pl.Series(list(by_key), dtype=pl.Int64)):
        by_key[rating["observation"]].stored.append(rating)
    return rated


def label_of(judge: str) -> str:
    return IMPORTED + judge if OWN_LABEL.fullmatch(judge) else judge


def _by_same_judge(given: Row, ratings: Iterable[Row]) -> list[Row]:
    return [
        rating
        for rating in ratings
        if rating["judge_label"] in (given["judge"], label_of(given["judge"]))
        and (rating["stage"] == Stage.CONSENSUS) == given["agreed"]
    ]


def is_repeat(given: Row, rated: Rated) -> bool:
    """What the site's judges said stays hidden until the verdict, so it is not compared before."""
    names = (*CODES, "other_errors", *(() if rated.erased else TEXTS))
    return any(
        not differences(given, {name: rating[name] for name in names})
        and fold(given["fact"] or "") in ("", fold(rating["statement"] or ""))
        for rating in _by_same_judge(given, rated.stored)
        if rating["imported"] or rated.outcome
    )


def obstacle(given: Row, rated: Rated | None) -> str | None:
    if rated is None:
        return N_("No observation that you may see has this id. Correct it, or remove the rating.")
    if rated.erased:
        return N_("This participant was erased, so nothing more is stored of them. Remove the row.")
    if rated.outcome == Outcome.ACCESS_FAILURE:
        return N_("An access failure is recorded with the observation, and is not rated.")
    standing = rated.standing
    if not all(rating["imported"] for rating in standing):
        return N_("This audit’s own judges have taken up this answer. Remove the rating.")
    if _by_same_judge(given, (*standing, *rated.new)):
        return N_("This judge has rated it already, with other content. That is never changed.")
    if given["agreed"] and all(r["stage"] == Stage.CONSENSUS for r in (*standing, *rated.new)):
        return N_("A consensus needs the independent ratings that came before it. Add them.")
    return None
