"""The facts as a table. Importing the same table twice, or an export, adds nothing."""

from pathlib import Path
from typing import Any

from django.http import StreamingHttpResponse

from panels.audits.design.bases.imports import DesignImport
from panels.audits.facts.actions import store_facts
from panels.audits.facts.comparing import Amending, Editing, FactTable, refuse_repeats
from panels.audits.facts.rows import COLUMNS, TOO_MANY, read_rows
from panels.audits.models import Audit, ReferenceFact
from panels.audits.models.fact import MOST_FACTS
from panels.core.downloads import table_download
from panels.core.imports.base import Report
from panels.tables.faults import BadInput, Fault
from panels.tables.source import Source


def read_facts(audit: Audit, source: Source | Path, **layout: Any) -> FactTable:
    """Compare a table with the audit's facts. Its questions and entities must be stored."""
    table, rows = read_rows(audit, source, **layout)
    refuse_repeats(table, rows)
    comparison = (Amending if audit.frozen else Editing)(audit, table)
    for row in rows:
        comparison.settle_entity(row.fact)
        comparison.take(row)
    found = comparison.finish()
    table.accepted()
    if len(comparison.stored) + len(found.new) > MOST_FACTS:
        raise BadInput(Fault(table.file, TOO_MANY))
    return found


def export_facts(audit: Audit, extension: str) -> StreamingHttpResponse:
    """The standing facts. One that changed is valid until the day before."""
    facts = ReferenceFact.objects.filter(audit=audit).standing().with_periods()
    rows = [
        (
            *(fact.statement, fact.source, str(fact.entity or ""), _cell(fact.questions)),
            *(str(day or "") for day in (fact.valid_from, fact.last_day, fact.as_of)),
            *(fact.country, fact.language),
        )
        for fact in facts.select_related("entity")
    ]
    header = [column.name for column in COLUMNS if column.name != "corrects"]
    return table_download("facts", extension, header, rows)


def _cell(names: list[str]) -> str:
    return ("\n" if any(";" in name for name in names) else "; ").join(names)


class FactImport(DesignImport):
    model = ReferenceFact
    route = "audits:facts"
    columns = COLUMNS

    def plan(self) -> Report:
        self.table = read_facts(self.audit, self.source, **self.layout)
        return self.table.report()

    def store(self) -> None:
        store_facts(self.audit, [*self.table.new, *self.table.changed], actor=self.actor)
