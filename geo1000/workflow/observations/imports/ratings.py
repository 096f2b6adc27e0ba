"""Ratings that were made in another tool. They give verdicts, and never change one."""

import json
import re
import secrets
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cache, partial
from typing import Any

import polars as pl
from django.db import connection
from django.db.models import Exists, F, OuterRef
from django.utils.translation import gettext as _

from geo1000.workflow.observations.imports.base import (
    BATCH,
    Digest,
    RecordImport,
    differences,
)
from geo1000.workflow.observations.sight import Sight
from panels.audits.models import Audit
from panels.core.database.bulk import Among, insert_rows, look_up
from panels.core.errors import Refused
from panels.core.models import Job
from panels.fieldwork.models import Observation
from panels.fieldwork.texts import fold
from panels.judging.facts import facts_for
from panels.judging.models import Rating, RatingText
from panels.judging.queue import plan_of
from panels.judging.ratings import LONGEST_TEXT
from panels.judging.settling import write_verdict
from panels.judging.verdicts import Mark, Stage, Verdict
from panels.method.digests import digest
from panels.method.study_format.observations import RATING_COLUMNS, refuse_unusable_passes
from panels.method.tables import ROW, Column, Table, check_table, parsers
from panels.method.vocabulary import N_, Drift, ErrorKind, Outcome

Row = dict[str, Any]

CODES = ("stage", "outcome", "error", "drift")
TEXTS = ("claim", "note", "reason")
STORED = ("judge_label", *CODES, "other_errors", "digest", "fact")
# The site's own judges are labelled so. A stranger of the same label must stay another person.
OWN_LABEL = re.compile(r"judge-\d+")
IMPORTED = "imported-"
LONGEST = {"judge": 100 - len(IMPORTED), **dict.fromkeys(TEXTS, LONGEST_TEXT)}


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


class RatingImport(RecordImport):
    columns = (
        *RATING_COLUMNS,
        Column("error", parsers.code(ErrorKind)),
        Column("other_errors", parsers.code_list(ErrorKind)),
        Column("drift", parsers.code(Drift)),
        Column("stage", parsers.code(Stage), default=Stage.FIRST),
        *(Column(name, parsers.TEXT) for name in TEXTS),
        Column("fact", parsers.TEXT),
    )
    ledger_kind = "ratings.imported"
    fills = (Rating,)

    def read(self) -> Table:
        table = check_table(self.source, self.columns, **self.layout)
        self.tidy(table, LONGEST, prefixed=("observation",))
        refuse_unusable_passes(table)
        remedy = N_("An access failure is recorded with the observation, and is not rated.")
        table.refuse(pl.col("outcome") == Outcome.ACCESS_FAILURE, "outcome", remedy)
        table.rows = table.rows.with_columns(agreed=pl.col("stage") == Stage.CONSENSUS)
        table.refuse_repeats("observation", "judge", "stage")
        return table

    def admit(self, sight: Sight) -> None:
        if not sight.sees_verdicts:
            raise Refused(
                _("Auditors see no verdicts while a wave is open. Import these after it.")
            )
        self.rated = self._find_rated(sight)
        self.facts = cache(partial(_facts_by_statement, self.audit))
        refused: defaultdict[str, list[int]] = defaultdict(list)
        fresh = []
        readable = self.table.rows.drop_nulls(["observation", "judge", "outcome"])
        for given in readable.sort("agreed", ROW).iter_rows(named=True):
            rated = self.rated.get(given["observation"])
            if rated and _is_repeat(given, rated):
                continue
            if remedy := _obstacle(given, rated) or self._wrong_fact(given):
                refused[remedy].append(given[ROW])
            elif rated:
                rated.new.append(given | {"judge_label": _label(given["judge"])})
                fresh.append(given[ROW])
        for remedy, numbers in refused.items():
            self.refuse_rows(numbers, "observation", remedy)
        self.new = self.table.rows.filter(pl.col(ROW).is_in(fresh))

    def notes(self) -> Iterable[tuple[str, int]]:
        pairs = [(rated.outcome, verdict) for rated, verdict in self._verdicts()]
        yield (
            _("Answers that get their verdict: %(count)s."),
            sum(not o and bool(v) for o, v in pairs),
        )
        yield (
            _("Answers that still need a judge: %(count)s."),
            sum(not o and not v for o, v in pairs),
        )
        yield (
            _("Answers that keep their verdict, though these ratings point to another: %(count)s."),
            sum(bool(o and v and v.outcome != o) for o, v in pairs),
        )

    def store(self, job: Job) -> dict[str, Any]:
        stored = Digest()
        for number, batch in enumerate(self.new.iter_slices(BATCH)):
            job.progress = number * BATCH / self.new.height
            for record in self._store_batch(batch):
                stored.add(record)
        by_verdict = defaultdict(list)
        for rated, verdict in self._verdicts():
            if verdict and not rated.outcome:
                by_verdict[verdict].append(rated.key)
        for verdict, keys in by_verdict.items():
            write_verdict(Observation.objects.filter(Among(F("pk"), keys)), verdict)
        return {"digest": str(stored), "verdicts": sum(map(len, by_verdict.values()))}

    def _fact_of(self, row: Row) -> int | None:
        rated = self.rated[row["observation"]]
        return self.facts(rated.country, rated.language).get(fold(row["fact"] or ""))

    def _wrong_fact(self, given: Row) -> str | None:
        if not given["fact"]:
            return None
        if given["outcome"] == Outcome.PASS:
            return N_("An answer that passes has no error and contradicts no fact.")
        if not self._fact_of(given):
            return N_("No current fact for this answer has that statement. Copy it exactly.")
        return None

    def _find_rated(self, sight: Sight) -> dict[str, Rated]:
        observations = sight.observations
        if connection.in_atomic_block:
            # While they are stored, no judge may rate the same answers.
            observations = observations.select_for_update(no_key=True, of=["self"]).order_by("pk")
        found = observations.values_list(
            "code", "pk", "country", "language", "outcome", "participant__erased_at"
        )
        rated = {
            code: Rated(key, country, language, outcome, erased_at is not None)
            for code, key, country, language, outcome, erased_at in look_up(
                found, "code", self.table.rows["observation"]
            )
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

    def _verdicts(self) -> Iterable[tuple[Rated, Verdict | None]]:
        plan = cache(partial(plan_of, self.audit))
        for code, rated in self.rated.items():
            if rated.new:
                marks = [
                    Mark(
                        row["outcome"],
                        row["error"] or "",
                        row["drift"] or Drift.UNKNOWN,
                        row["stage"],
                    )
                    for row in (*rated.standing, *rated.new)
                ]
                yield rated, plan(rated.language).verdict(code, marks)

    def _store_batch(self, batch: pl.DataFrame) -> list[tuple[Any, ...]]:
        filled = batch.with_columns(pl.col(*CODES, *TEXTS).cast(pl.String).fill_null(""))
        records: list[tuple[Any, ...]] = []
        texts = {}
        for row in filled.iter_rows(named=True):
            code, label = row["observation"], _label(row["judge"])
            words = {name: row[name] for name in TEXTS}
            salt = secrets.token_hex(16) if any(words.values()) else ""
            others = json.dumps(sorted(set(row["other_errors"] or ()) - {row["error"]}))
            codes = (row[name] for name in CODES)
            seal = salt and digest(words, salt)
            records.append((code, label, *codes, others, seal, self._fact_of(row)))
            if salt:
                texts[seal] = (self.rated[code].key, salt, *words.values())
        insert_rows(
            Rating,
            ["audit", "imported", "observation", *STORED],
            ((self.audit.pk, True, self.rated[code].key, *rest) for code, *rest in records),
        )
        with_text = pl.Series([text[0] for text in texts.values()], dtype=pl.Int64)
        keys = dict(look_up(Rating.objects.values_list("digest", "pk"), "observation", with_text))
        rows = ((keys[seal], *text[1:]) for seal, text in texts.items())
        insert_rows(RatingText, ["rating", "salt", *TEXTS], rows)
        return records


def _facts_by_statement(audit: Audit, country: str, language: str) -> dict[str, int]:
    facts = facts_for(Observation(audit=audit, country=country, language=language))
    return {fold(fact.statement): fact.pk for fact in facts}


def _label(judge: str) -> str:
    return IMPORTED + judge if OWN_LABEL.fullmatch(judge) else judge


def _by_same_judge(given: Row, ratings: Iterable[Row]) -> list[Row]:
    return [
        rating
        for rating in ratings
        if rating["judge_label"] in (given["judge"], _label(given["judge"]))
        and (rating["stage"] == Stage.CONSENSUS) == given["agreed"]
    ]


def _is_repeat(given: Row, rated: Rated) -> bool:
    """What the site's judges said stays hidden until the verdict, so it is not compared before."""
    names = (*CODES, "other_errors", *(() if rated.erased else TEXTS))
    return any(
        not differences(given, {name: rating[name] for name in names})
        and fold(given["fact"] or "") in ("", fold(rating["statement"] or ""))
        for rating in _by_same_judge(given, rated.stored)
        if rating["imported"] or rated.outcome
    )


def _obstacle(given: Row, rated: Rated | None) -> str | None:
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
