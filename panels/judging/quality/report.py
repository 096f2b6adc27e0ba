"""Each judge's quality, for leads and reviewers.

Outcomes come only from gold items and from `visible_ratings`, which the reader can list one by one.
So no figure here, and no difference between two looks, tells them a verdict that is blinded.
"""

from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any, NamedTuple

import polars as pl
from django.db.models import Exists, OuterRef, QuerySet

from panels.audits.models import Audit, Role
from panels.core.database.bulk import select_frame
from panels.core.models import User
from panels.core.names import alphabetical
from panels.judging.blinding import visible_ratings
from panels.judging.judge_names import name_keys
from panels.judging.judges import with_practice
from panels.judging.known_answers.practice import RoundResult, round_results
from panels.judging.models import Declaration, Rating, Reopening
from panels.judging.models.known_answers import Trial
from panels.judging.queue import LEASE
from panels.judging.verdicts import Stage
from panels.method import judge_quality
from panels.method.estimator import Interval
from panels.method.judge_quality import Flag, Share, Tally

MOST_READ = 20_000


@dataclass(frozen=True)
class JudgeQuality:
    """Without a declaration, the judge is known only from imported ratings."""

    name: str
    organisation: str
    declaration: Declaration | None
    on_the_team: bool
    tally: Tally
    pace: Interval | None
    flags: list[Flag]
    rounds: list[RoundResult]
    sent_back: int

    @property
    def latest_rounds(self) -> list[RoundResult]:
        return list({one.language: one for one in self.rounds}.values())


class LanguageEvidence(NamedTuple):
    qualified: int
    gold_accuracy: Share | None
    flagged: int
    paused: int


class Quality:
    """Of an audit's latest `MOST_READ` ratings. The reader must be allowed to see verdicts."""

    def __init__(self, audit: Audit, reader: User) -> None:
        self.audit, self.reader = audit, reader

    def judges(self, language: str = "") -> list[JudgeQuality]:
        """Flagged ones first. In a language, a flag that all their work raises is shown too."""
        members = self.audit.memberships.filter(role=Role.JUDGE)
        team = set(members.values_list("user", flat=True))
        placed = self.audit.affiliations.exclude(organisation=None)
        organisations = dict(placed.values_list("user", "organisation__name"))
        rounds = round_results(self.audit.practice_rounds.all())
        sent_back = Counter[int]()
        for sending in self.audit.sendings_back.all():
            sent_back[sending.judge_id] += sending.ratings
        rows = []
        for label in self._labels(language):
            declaration = self._declarations.get(label)
            user = declaration.judge_id if declaration else 0
            tallies = self._by_language if language else self._overall
            rows.append(
                JudgeQuality(
                    name=declaration.judge.name if declaration else label.removeprefix("file:"),
                    organisation=organisations.get(user, ""),
                    declaration=declaration,
                    on_the_team=user in team,
                    tally=tallies.get((label, language) if language else (label,), Tally()),
                    pace=self._paces.get(label),
                    flags=self._flags(label, language),
                    rounds=[one for one in rounds[user] if language in ("", one.language)],
                    sent_back=sent_back[user],
                )
            )
        return sorted(rows, key=lambda row: (not row.flags, alphabetical(row.name)))

    def evidence(self, language: str) -> LanguageEvidence:
        """For the adjudication gate."""
        labels = self._labels(language)
        declared = [self._declarations[one] for one in labels if one in self._declarations]
        tallies = [self._by_language.get((one, language), Tally()) for one in labels]
        return LanguageEvidence(
            qualified=sum(
                language in one.practised and language in one.qualified_for for one in declared
            ),
            gold_accuracy=judge_quality.share(
                sum(one.gold_right for one in tallies), sum(one.gold for one in tallies)
            ),
            flagged=sum(bool(self._flags(one, language)) for one in labels),
            paused=sum(one.paused for one in declared),
        )

    def _labels(self, language: str) -> set[str]:
        rated = {label for label, tag in self._by_language if language in ("", tag)}
        declared = self._declarations.items()
        return rated | {key for key, one in declared if language in ("", *one.proficient_in)}

    def _flags(self, label: str, language: str) -> list[Flag]:
        tallies = self._overall.get((label,)), self._by_language.get((label, language))
        flags = sorted({flag for tally in tallies if tally for flag in tally.flags})
        return [*flags, Flag.HURRIED] if judge_quality.is_hurried(self._paces.get(label)) else flags

    @cached_property
    def _declarations(self) -> dict[str, Declaration]:
        stored = with_practice(self.audit.declarations.select_related("judge").order_by("-pk"))
        return {f"user:{one.judge_id}": one for one in stored}

    @cached_property
    def _overall(self) -> dict[tuple[str, ...], Tally]:
        return judge_quality.tallies(self._outcomes, ["judge"])

    @cached_property
    def _by_language(self) -> dict[tuple[str, ...], Tally]:
        return judge_quality.tallies(self._outcomes, ["judge", "language"])

    @cached_property
    def _since(self) -> int:
        keys = self.audit.ratings.order_by("-pk").values_list("pk", flat=True)
        return next(iter(keys[MOST_READ : MOST_READ + 1]), 0)

    @cached_property
    def _gold(self) -> QuerySet[Trial]:
        return Trial.objects.filter(known__audit=self.audit, round=None).exclude(outcome="")

    @cached_property
    def _outcomes(self) -> pl.DataFrame:
        """A rating that was sent back still speaks of its judge, unlike one under a wrong fact.

        But only once all theirs in the language are judged anew: the outvoted ones come first.
        """
        reopened = Reopening.objects.filter(
            observation=OuterRef("observation"), last_rating__gte=OuterRef("pk")
        )
        first = visible_ratings(self.reader, self.audit).filter(
            ~Exists(reopened), stage=Stage.FIRST, replaces=None, pk__gt=self._since
        )
        columns = {"user": "judge", "name": "judge_key", "label": "judge_label", "void": "recusal"}
        columns |= {"answer": "observation", "language": "observation__language"}
        real = select_frame(
            first, columns | {"outcome": "outcome", "right": "observation__outcome"}
        )
        waiting = self.audit.ratings.filter(recusal__isnull=False, observation__awaits_judges=True)
        partial = select_frame(waiting, {name: columns[name] for name in ("label", "language")})
        left_out = real.drop_nulls("void").join(partial, on=partial.columns, how="semi")
        real = real.join(left_out, on="void", how="anti")
        team = {
            name: key for key, one in self._declarations.items() for name in name_keys(one.judge)
        }
        real = real.with_columns(
            judge=pl.coalesce(
                "user:" + pl.col("user"),
                pl.col("name").replace_strict(team, default=None, return_dtype=pl.String),
                "file:" + pl.col("label").min().over("name"),
            ),
            stands=pl.col("void").is_null(),
        )
        trusted = self._gold.filter(known__in=self.audit.known_answers.trusted())
        rows = trusted.values_list("judge", "known__language", "outcome", "known__outcome")
        names = ["judge", "language", "outcome", "right"]
        gold = pl.DataFrame(
            [(f"user:{judge}", *rest) for judge, *rest in rows],
            dict.fromkeys(names, pl.String),
            orient="row",
        )
        once = real.sort("stands").unique(["judge", "answer"], keep="last")
        return pl.concat([once, gold.with_columns(stands=True)], how="diagonal")

    @cached_property
    def _paces(self) -> dict[str, Interval | None]:
        """From one saved rating to the next. A longer gap than an item is kept for is a break."""
        made = Rating.objects.filter(audit=self.audit, pk__gt=self._since, replaces=None)
        real = list(made.exclude(judge=None).values_list("judge", "made_at"))
        gold = self._gold.filter(done_at__gte=min(at for _, at in real)) if real else self._gold
        times: dict[int, list[Any]] = defaultdict(list)
        for judge, at in (*real, *gold.values_list("judge", "done_at")):
            times[judge].append(at)
        return {
            f"user:{judge}": judge_quality.pace(
                [(b - a).total_seconds() for a, b in pairwise(sorted(own)) if b - a < LEASE]
            )
            for judge, own in times.items()
        }
