"""What the two imports share."""

import json
from abc import abstractmethod
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import datetime
from typing import Any, ClassVar

import polars as pl
from django.contrib.humanize.templatetags.humanize import intcomma
from django.db import connection
from django.db.models import Model
from django.urls import reverse
from django.utils.translation import gettext as _

from panels.audits import policies
from panels.audits.imports import AuditImport
from panels.audits.permissions import Permission, require
from panels.core.imports.base import Report
from panels.core.models import Job
from panels.core.record_rules import Rule, breaches
from panels.fieldwork.askers import AUDITORS_PSEUDONYM
from panels.judging.blinding import Visibility
from panels.judging.record_rules import NEEDS_A_KIND_OF_ERROR
from panels.method.vocabulary import Drift, Outcome
from panels.tables.columns import ROW
from panels.tables.faults import N_, Phrase
from panels.tables.reading import Table

BATCH = 10_000
PLANNED_ANEW = 1_000
VALID = pl.col("invalid").is_null()
BY_AN_AUDITOR = pl.col("participant").str.contains(AUDITORS_PSEUDONYM)
JUDGED = pl.col("outcome").is_not_null() & (pl.col("outcome") != Outcome.ACCESS_FAILURE)
NO_DRIFT = N_(
    "A judged answer needs its drift (CH07-N25). Fill it in, or say on upload that the"
    " file does not record drift."
)

_line = json.JSONEncoder(
    ensure_ascii=False, separators=(",", ":"), default=datetime.isoformat
).encode


class RecordImport(AuditImport):
    """`read` checks the file. `admit` checks it against the records, and again under the lock."""

    ledger_kind: ClassVar[str]
    fills: ClassVar[Sequence[type[Model]]]
    # The same that a page and an endpoint apply to one such record.
    rules: ClassVar[Sequence[Rule]]
    table: Table
    # The rows to store: those that the audit does not hold yet.
    new: pl.DataFrame

    @abstractmethod
    def read(self) -> Table: ...

    @abstractmethod
    def admit(self, visibility: Visibility) -> None:
        """Set `new`, and record a fault for each row that the audit cannot take."""

    @abstractmethod
    def notes(self) -> Iterable[tuple[str, int]]:
        """Sentences about the new rows, each with the count that fills it in."""

    @abstractmethod
    def store(self, job: Job) -> dict[str, Any]:
        """Store the new rows, and give the details for the ledger."""

    def lock(self) -> None:
        """Keep what `admit` reads from changing until the rows have committed."""
        # Other imports, erasures and the closing of a wave wait for this lock. Captures do not.
        policies.lock(self.audit)

    def lists(self) -> dict[str, list[str]]:
        return {}

    def remarks(self) -> list[str]:
        """What the lead must learn even without a preview."""
        return []

    def check(self) -> Report:
        self._require_right()
        self.table = self.read()
        self._admit()
        notes = [sentence % {"count": intcomma(count)} for sentence, count in self.notes() if count]
        summary = _("Rows to add: %(added)s. Already stored, and skipped: %(skipped)s.")
        return Report(
            " ".join([summary % self._counts_shown, *self.remarks(), *notes]), self.lists()
        )

    def apply(self, job: Job) -> dict[str, Any]:
        self.lock()
        self._require_right()
        self._admit()
        if self.new.height:
            details = self.store(job)
            if connection.vendor == "postgresql":
                self._settle()
            details |= {"file": self.source.name, **self._counts}
            self.audit.log(self.ledger_kind, actor=self.actor, **details)
        message = _("Rows added: %(added)s. Already stored, and skipped: %(skipped)s.")
        url = reverse("observations:list", args=[self.audit.slug])
        message = " ".join([message % self._counts_shown, *self.remarks()])
        return {**self._counts, "message": message, "url": url}

    def close(self) -> None:
        if hasattr(self, "table") and self.table.aside:
            self.table.aside.close()

    def tidy(self, table: Table, longest: Mapping[str, int], prefixed: Sequence[str]) -> None:
        """Add the prefix, and refuse text that only a file has, if it cannot be stored."""
        prefix = self.options.get("id_prefix", "")
        table.rows = table.rows.with_columns((prefix + pl.col(n)).alias(n) for n in prefixed)
        # A fault names the row by its first column, so that no text is left behind in a job.
        key = self.columns[0].name
        ruled = {rule.fields[0] for rule in self.rules}
        for name in (c.name for c in self.columns if c.parser.is_text and c.name not in ruled):
            remedy = N_("The cell under %(column)s holds a null character. Remove it.")
            nul = pl.col(name).str.contains("\0", literal=True)
            table.refuse(nul, key, Phrase(remedy, column=table.headers.get(name, name)))
        for name, limit in longest.items():
            remedy = N_("The cell under %(column)s has more than %(limit)s characters.")
            said = Phrase(remedy, column=table.headers.get(name, name), limit=limit)
            table.refuse(pl.col(name).str.len_chars() > limit, key, said)

    def enforce(self, rules: Sequence[Rule], rows: pl.DataFrame) -> None:
        # A cell that could not be read is empty here, and has its fault already.
        unread = {fault.row for fault in self.table.faults if fault.row}
        if self.audit.is_question_audit and self.lacks("error"):
            rules = [rule for rule in rules if rule is not NEEDS_A_KIND_OF_ERROR]
        for rule, numbers in self._breaches(rules, rows.filter(~pl.col(ROW).is_in(unread))):
            name = rule.fields[0]
            said = Phrase(
                N_("Under %(column)s: %(remedy)s"),
                column=self.table.headers.get(name, name),
                remedy=Phrase.of(NO_DRIFT if name == "drift" else rule.remedy),
            )
            self.refuse_rows(numbers, self.columns[0].name, said)

    def lacks(self, column: str) -> bool:
        """A question audit claims no conformance, so its file need not say what it leaves out."""
        unsaid = self.audit.is_question_audit and column not in self.table.headers
        return unsaid or bool(self.options.get(f"without_{column}"))

    def fill_drift(self) -> None:
        """Only in the new rows, since an empty cell is not compared with a stored one."""
        if self.lacks("drift"):
            unknown = pl.when(JUDGED).then(pl.col("drift").fill_null(Drift.UNKNOWN))
            self.new = self.new.with_columns(drift=unknown.otherwise("drift"))

    def refuse_new(self, where: pl.Expr, column: str, remedy: str) -> None:
        self.refuse_rows(self.new.filter(where)[ROW].to_list(), column, remedy)

    def refuse_rows(self, numbers: Sequence[int], column: str, remedy: str) -> None:
        if numbers:
            self.table.refuse(pl.col(ROW).is_in(numbers), column, remedy)

    def count(self, where: pl.Expr) -> int:
        return int(self.new.select(where.sum()).item())

    def _breaches(
        self, rules: Sequence[Rule], rows: pl.DataFrame
    ) -> Iterator[tuple[Rule, list[int]]]:
        """The rules on a column that was set aside come first."""
        aside = self.table.aside
        if long := [rule for rule in rules if aside and aside.name in rule.fields]:
            found: defaultdict[Rule, list[int]] = defaultdict(list)
            for batch in self.table.whole(rows):
                for rule, numbers in breaches(long, batch):
                    found[rule] += numbers
            checks = [rule.broken for rule in long]
            yield from sorted(found.items(), key=lambda one: checks.index(one[0].broken))
        yield from breaches([rule for rule in rules if rule not in long], rows)

    def _admit(self) -> None:
        self.admit(Visibility(self.actor, self.audit))
        self.table.accepted()

    def _settle(self) -> None:
        # Left to the commit, foreign keys would be checked while captures wait for the ledger.
        connection.check_constraints()
        if self.new.height >= PLANNED_ANEW:
            # Until the planner learns of the new rows, it reads all of them for each page.
            tables = ", ".join(model._meta.db_table for model in self.fills)
            with connection.cursor() as cursor:
                cursor.execute(f"ANALYZE (SKIP_LOCKED) {tables}")

    def _require_right(self) -> None:
        require(self.actor, Permission.MANAGE, self.audit)
        policies.require_frozen(self.audit)

    @property
    def _counts(self) -> dict[str, int]:
        return {"added": self.new.height, "skipped": self.table.rows.height - self.new.height}

    @property
    def _counts_shown(self) -> dict[str, str]:
        return {name: intcomma(count) for name, count in self._counts.items()}


def may_repeat(column: pl.Expr) -> pl.Expr:
    """True of every value that repeats, and hardly any other, in far less memory than a count."""
    hashes = column.hash().sort()
    return column.hash().is_in(hashes.filter(hashes == hashes.shift()).implode())


def differences(given: Mapping[str, Any], stored: Mapping[str, Any]) -> list[str]:
    """An empty cell says nothing, so a file still repeats after its answers have been judged."""
    return [name for name, value in stored.items() if given[name] not in (None, value)]


def json_line(row: Sequence[Any]) -> bytes:
    """A row as it enters an import's digest."""
    return f"{_line(row)}\n".encode()
