"""Ratings that were made in another tool. They give verdicts, and never change one."""

import json
import secrets
from collections import defaultdict
from collections.abc import Iterable
from functools import cache, partial
from typing import Any

import polars as pl
from django.db.models import F
from django.utils.translation import gettext as _

from geo1000.workflow.observations.imports.base import (
    BATCH,
    Digest,
    RecordImport,
)
from geo1000.workflow.observations.imports.rated import (
    CODES,
    IMPORTED,
    TEXTS,
    Rated,
    Row,
    find_rated,
    is_repeat,
    label_of,
    obstacle,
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

STORED = ("judge_label", *CODES, "other_errors", "digest", "fact")
LONGEST = {"judge": 100 - len(IMPORTED), **dict.fromkeys(TEXTS, LONGEST_TEXT)}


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
        self.rated = find_rated(sight, self.table.rows["observation"])
        self.facts = cache(partial(_facts_by_statement, self.audit))
        refused: defaultdict[str, list[int]] = defaultdict(list)
        fresh = []
        readable = self.table.rows.drop_nulls(["observation", "judge", "outcome"])
        for given in readable.sort("agreed", ROW).iter_rows(named=True):
            rated = self.rated.get(given["observation"])
            if rated and is_repeat(given, rated):
                continue
            if remedy := obstacle(given, rated) or self._wrong_fact(given):
                refused[remedy].append(given[ROW])
            elif rated:
                rated.new.append(given | {"judge_label": label_of(given["judge"])})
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
            code, label = row["observation"], label_of(row["judge"])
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
