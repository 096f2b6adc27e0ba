"""What an observation has been rated already, and whether a file's rating can join that."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

import polars as pl
from django.db import connection
from django.db.models import Exists, F, OuterRef

from panels.core.database.bulk import look_up
from panels.fieldwork.models import Observation
from panels.judging.blinding import Visibility
from panels.judging.facts import OCCASION, Occasion
from panels.judging.labels.drawing import undrawn_waves
from panels.judging.models import Declaration, Rating
from panels.judging.record_rules import DRAW_COMES_FIRST, NOT_QUALIFIED, TEXTS
from panels.judging.verdicts import Stage
from panels.method.vocabulary import Outcome
from panels.observations.imports.base import differences
from panels.tables.faults import N_
from panels.tables.spelling import fold

Row = dict[str, Any]

CODES = ("stage", "outcome", "error", "drift")
# The site's own judges are labelled so. A stranger of the same label must stay another person.
OWN_LABEL = re.compile(r"judge-\d+")
IMPORTED = "imported-"


@dataclass
class Rated:
    """An observation that the file names, with its stored ratings and the file's new ones."""

    key: int
    occasion: Occasion
    outcome: str
    erased: bool
    captured_by: int | None
    is_judged: bool
    wave: int
    is_held: bool  # back from the judges, by a draw of checks that has yet to come
    stored: list[Row] = field(default_factory=list)
    new: list[Row] = field(default_factory=list)

    @property
    def language(self) -> str:
        return self.occasion.language

    @property
    def standing(self) -> list[Row]:
        return [rating for rating in self.stored if rating["counts"]]


def find_rated(visibility: Visibility, codes: pl.Series) -> dict[str, Rated]:
    observations = visibility.observations
    if connection.in_atomic_block:
        # While they are stored, no judge may rate the same answers.
        observations = observations.select_for_update(no_key=True, of=["self"]).order_by("pk")
    found = observations.values_list(
        "code",
        "pk",
        "outcome",
        Observation.ERASED_AT,
        "origin",
        "recorded_by",
        "prompt",
        "wave",
        "awaits_judges",
        *OCCASION,
    )
    audit = visibility.audit
    open_questions = set(audit.prompt_set.filter(is_open=True).values_list("pk", flat=True))
    unread = set(audit.language_set.filter(judged=False).values_list("tag", flat=True))
    rated = {}
    undrawn = undrawn_waves(audit)
    for code, key, outcome, erased_at, origin, by, *rest in look_up(found, "code", codes):
        prompt, wave, awaits_judges, *rest = rest
        captured_by = None if origin == Observation.Origin.IMPORT else by
        occasion = Occasion(*rest)
        judged = prompt not in open_questions and occasion.language not in unread
        held = wave in undrawn and not (awaits_judges or outcome)
        rated[code] = Rated(
            key, occasion, outcome, bool(erased_at), captured_by, judged, wave, held
        )
    by_key = {each.key: each for each in rated.values()}
    counts = Exists(Rating.objects.standing().filter(pk=OuterRef("pk")))
    ratings = Rating.objects.order_by("pk").values(
        "observation",
        "judge_label",
        "judge_key",
        "imported",
        "other_errors",
        "levels",
        "failed",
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
        if (rating["judge_key"] == given["judge_key"] or rating["judge_label"] == given["judge"])
        and (rating["stage"] == Stage.CONSENSUS) == given["agreed"]
    ]


def is_repeat(given: Row, rated: Rated) -> bool:
    """What the site's judges said stays hidden until the verdict, so it is not compared before."""
    names = (*CODES, "other_errors", "levels", *(() if rated.erased else TEXTS))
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
        return N_("This answer was erased, so nothing more is stored about it. Remove the row.")
    if not rated.is_judged:
        return N_("No judge reads this question or language, so it takes no outcome.")
    if rated.outcome == Outcome.ACCESS_FAILURE:
        return N_("An access failure is recorded with the observation, and is not rated.")
    if rated.is_held:
        return DRAW_COMES_FIRST
    standing = rated.standing
    if not all(rating["imported"] for rating in standing):
        return N_("This audit’s own judges have taken up this answer. Remove the rating.")
    if _by_same_judge(given, (*standing, *rated.new)):
        return N_("This judge has rated it already, with other content. That is never changed.")
    return None


def unfit(rated: Rated, namesakes: Iterable[Declaration]) -> str | None:
    """A member of the team is held to the same rules in a file as in the queue."""
    for declared in namesakes:
        if declared.paused or rated.language in declared.to_practise:
            return N_("This judge is paused, or has yet to pass the practice in this language.")
        if rated.language not in declared.qualified_for:
            return NOT_QUALIFIED
        if declared.judge_id == rated.captured_by:
            return N_("This judge recorded the answer, and so may not rate it.")
    return None


def void_consensus(rated: Rated) -> str | None:
    """Why the file's consensus on this answer would not become its verdict."""
    ratings = (*rated.standing, *rated.new)
    halves = [rating for rating in ratings if rating["stage"] == Stage.CONSENSUS]
    raters = {rating["judge_key"] for rating in ratings if rating["stage"] != Stage.CONSENSUS}
    if any(half["judge_key"] not in raters for half in halves):
        return N_("A consensus needs the independent ratings that came before it. Add them.")
    if len(halves) != 2 or halves[0]["outcome"] != halves[1]["outcome"]:
        return N_("A consensus is two rows with the same outcome, one for each of its judges.")
    if (halves[0]["failed"] or "") != (halves[1]["failed"] or ""):
        return N_("The two rows of a consensus must agree on whether each criterion fails.")
    if rated.outcome not in ("", halves[0]["outcome"]):
        return N_("This answer has another verdict, which an import never changes.")
    return None
