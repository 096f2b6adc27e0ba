"""Ratings that were made in another tool. They give verdicts, and never change one."""

import json
import secrets
from collections import defaultdict
from collections.abc import Iterable, Sequence
from hashlib import sha256
from typing import Any

import polars as pl
from django.db.models import F
from django.utils.translation import gettext as _

from panels.audits.models import Audit
from panels.core.database.bulk import Among, insert_rows, look_up
from panels.core.errors import Refused
from panels.core.models import Job
from panels.judging.blinding import Visibility
from panels.judging.facts import NO_SUCH_FACT, FactFinder
from panels.judging.judge_names import name_key, name_keys
from panels.judging.judges import with_practice
from panels.judging.labels.outside_checks import ids_behind
from panels.judging.labels.reading import barred_names
from panels.judging.models import Declaration, Rating, RatingText
from panels.judging.record_rules import HAS_READ_LABELS, RATING_RULES, TEXTS
from panels.judging.stored_verdicts import write_verdicts
from panels.judging.verdicts import Mark, Stage, Verdict, plans_of
from panels.method.digests import digest
from panels.method.study_format.observations import RATING_COLUMNS
from panels.method.vocabulary import Drift, ErrorKind, Outcome
from panels.observations.imports.base import BATCH, RecordImport, json_line
from panels.observations.imports.earlier_ratings import (
    CODES,
    IMPORTED,
    Rated,
    Row,
    find_rated,
    is_repeat,
    label_of,
    obstacle,
    unfit,
    void_consensus,
)
from panels.observations.imports.levels import follow_levels, gather_levels, with_level_columns
from panels.tables import parsers
from panels.tables.columns import ROW, Column
from panels.tables.faults import N_
from panels.tables.reading import Table, check_table

STORED = ("judge_label", *CODES, "other_errors", "digest", "fact")
OF_CRITERIA = ("levels", "failed")
LONGEST = {"judge": 100 - len(IMPORTED)}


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
    rules = RATING_RULES

    def own_columns(self) -> Sequence[Column]:
        return with_level_columns(self.columns, self.audit.rubric, required=True)

    def read(self) -> Table:
        table = check_table(self.source, self.own_columns(), **self.layout)
        gather_levels(table, self.audit.rubric)
        follow_levels(table, self.audit.rubric)
        unread = pl.col(ROW).is_in([fault.row for fault in table.faults if fault.row])
        table.refuse(pl.col("outcome").is_null() & ~unread, "observation", N_("Choose an outcome."))
        self.tidy(table, LONGEST, prefixed=("observation",))
        if self.audit.assisted:
            table.rows = table.rows.with_columns(
                pl.col("observation").replace(ids_behind(self.audit))
            )
        remedy = N_("An access failure is recorded with the observation, and is not rated.")
        table.refuse(pl.col("outcome") == Outcome.ACCESS_FAILURE, "outcome", remedy)
        keys = {
            name: name_key(label_of(name)) for name in table.rows["judge"].drop_nulls().unique()
        }
        table.rows = table.rows.with_columns(
            agreed=pl.col("stage") == Stage.CONSENSUS, judge_key=pl.col("judge").replace(keys)
        )
        table.headers = {**table.headers, "judge_key": table.headers.get("judge", "judge")}
        table.refuse_repeats("observation", "judge_key", "stage")
        return table

    def admit(self, visibility: Visibility) -> None:
        if not visibility.sees_verdicts:
            raise Refused(
                _("Auditors see no verdicts while a wave is open. Import these after it.")
            )
        self.rated = find_rated(visibility, self.table.rows["observation"])
        self.facts = FactFinder(self.audit)
        self.barred = barred_names(self.audit)
        self.team = _declarations_by_name(self.audit)
        refused: defaultdict[str, list[int]] = defaultdict(list)
        fresh, halves = [], []
        readable = self.table.rows.drop_nulls(["observation", "judge", "outcome"])
        for given in readable.sort("agreed", ROW).iter_rows(named=True):
            rated = self.rated.get(given["observation"])
            if rated and is_repeat(given, rated):
                continue
            if remedy := obstacle(given, rated) or self._wrong_fact_or_judge(given):
                refused[remedy].append(given[ROW])
            elif rated:
                rated.new.append(given | {"judge_label": label_of(given["judge"])})
                fresh.append(given[ROW])
                if given["agreed"]:
                    halves.append((given[ROW], rated))
        for number, rated in halves:
            if remedy := void_consensus(rated):
                refused[remedy].append(number)
        self.new = self.table.rows.filter(pl.col(ROW).is_in(fresh))
        self.fill_drift()
        self.enforce(self.rules, self.new.with_columns(needs_reason="agreed"))
        for remedy, numbers in refused.items():
            self.refuse_rows(numbers, "observation", remedy)

    def notes(self) -> Iterable[tuple[str, int]]:
        pairs = [(rated.outcome, new) for rated, new in self._verdicts()]
        unjudged = [new for old, new in pairs if not old]
        yield _("Answers that get their verdict: %(count)s."), sum(map(bool, unjudged))
        yield _("Answers that still need a judge: %(count)s."), unjudged.count(None)
        yield (
            _("Answers that keep their verdict, though these ratings point to another: %(count)s."),
            sum(new.outcome != old for old, new in pairs if old and new),
        )

    def store(self, job: Job) -> dict[str, Any]:
        stored = sha256()
        for number, batch in enumerate(self.new.iter_slices(BATCH)):
            job.progress = number * BATCH / self.new.height
            for record in self._store_batch(batch):
                stored.update(json_line(record))
        verdicts = {rated.key: new for rated, new in self._verdicts() if new and not rated.outcome}
        write_verdicts(verdicts)
        if self.audit.assisted:  # an answer that was not drawn may now need its second judge
            begun = [rated.key for rated, new in self._verdicts() if not (new or rated.outcome)]
            self.audit.observations.filter(Among(F("pk"), begun)).update(awaits_judges=True)
        return {"digest": stored.hexdigest(), "verdicts": len(verdicts)}

    def _fact_of(self, row: Row) -> int | None:
        return self.facts.find(row["fact"], self.rated[row["observation"]].occasion)

    def _wrong_fact_or_judge(self, given: Row) -> str | None:
        if given["fact"] and not self._fact_of(given):
            return NO_SUCH_FACT
        rated = self.rated[given["observation"]]
        if (given["judge_key"], rated.wave, rated.language) in self.barred:
            return HAS_READ_LABELS
        return unfit(rated, self.team[given["judge_key"]])

    def _verdicts(self) -> Iterable[tuple[Rated, Verdict | None]]:
        plans = plans_of(self.audit)
        for code, rated in self.rated.items():
            if rated.new:
                marks = [
                    Mark(
                        row["outcome"],
                        row["error"] or "",
                        row["drift"] or Drift.UNKNOWN,
                        row["stage"],
                        *(row[name] or "" for name in OF_CRITERIA),
                    )
                    for row in (*rated.standing, *rated.new)
                ]
                yield rated, plans[rated.language].verdict(code, marks)

    def _store_batch(self, batch: pl.DataFrame) -> list[tuple[Any, ...]]:
        filled = batch.with_columns(
            pl.col(*CODES, *TEXTS, *OF_CRITERIA).cast(pl.String).fill_null("")
        )
        more = OF_CRITERIA if self.audit.criteria else ()
        records: list[tuple[Any, ...]] = []
        texts = {}
        for row in filled.iter_rows(named=True):
            code, label = row["observation"], label_of(row["judge"])
            words = {name: row[name] for name in TEXTS}
            salt = secrets.token_hex(16) if any(words.values()) else ""
            others = json.dumps(sorted(set(row["other_errors"] or ()) - {row["error"]}))
            codes = (row[name] for name in CODES)
            seal = salt and digest(words, salt)
            levels = (row[name] for name in more)
            records.append((code, label, *codes, others, seal, self._fact_of(row), *levels))
            if salt:
                texts[seal] = (self.rated[code].key, salt, *words.values())
        insert_rows(
            Rating,
            ["audit", "imported", "judge_key", "observation", *STORED, *more],
            (
                (self.audit.pk, True, name, self.rated[code].key, *rest)
                for name, (code, *rest) in zip(batch["judge_key"], records, strict=True)
            ),
        )
        with_text = pl.Series([text[0] for text in texts.values()], dtype=pl.Int64)
        keys = dict(look_up(Rating.objects.values_list("digest", "pk"), "observation", with_text))
        rows = ((keys[seal], *text[1:]) for seal, text in texts.items())
        insert_rows(RatingText, ["rating", "salt", *TEXTS], rows)
        return records


def _declarations_by_name(audit: Audit) -> dict[str, list[Declaration]]:
    team = defaultdict(list)
    for declaration in with_practice(audit.declarations.select_related("judge")):
        for name in name_keys(declaration.judge):
            team[name].append(declaration)
    return team
