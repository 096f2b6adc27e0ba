"""Written practice and gold items as a table. Importing one twice, or an export, adds nothing."""

from typing import Any

from django.core.exceptions import ValidationError
from django.http import StreamingHttpResponse
from django.urls import reverse
from django.utils.translation import gettext as _

from panels.audits import policies
from panels.audits.imports import AuditImport
from panels.audits.models import Audit
from panels.core.downloads import table_download
from panels.core.imports.base import Report
from panels.core.models import Job
from panels.judging.known_answers import making
from panels.judging.known_answers.drafts import Drafts, Written
from panels.judging.models.known_answers import KnownText, Use
from panels.method.names import COUNTRY, LANGUAGE
from panels.method.vocabulary import Outcome
from panels.tables import parsers
from panels.tables.columns import ROW, Column
from panels.tables.faults import MOST_FAULTS, Fault
from panels.tables.reading import check_table

COLUMNS = (
    Column("use", parsers.code(Use), required=True),
    Column("language", LANGUAGE, required=True),
    Column("question", parsers.NAME),
    Column("entity", parsers.NAME),
    Column("country", COUNTRY),
    Column("answer", parsers.TEXT, required=True),
    Column("links", parsers.TEXT),
    Column("outcome", parsers.code(Outcome), required=True),
    Column("explanation", parsers.TEXT),
)


class KnownAnswerImport(AuditImport):
    columns = COLUMNS

    def check(self) -> Report:
        making.require_maker(self.audit, self.actor)
        table = check_table(self.source, COLUMNS, **self.layout)
        rows, drafts = table.accepted(), Drafts(self.audit)
        if rows.height > making.MOST_KNOWN:
            making.require_room(self.audit, rows.height)
        self.texts: list[KnownText] = []
        for row in rows.iter_rows(named=True):
            number, links = row.pop(ROW), (row.pop("links") or "").split()
            try:
                written = Written(**{name: cell or "" for name, cell in row.items()}, links=links)
                self.texts += filter(None, [drafts.draft(written)])
            except ValidationError as error:
                for column, [remedy, *_others] in error.message_dict.items():
                    table.faults.append(Fault(table.file, remedy, number, column))
                if len(table.faults) > MOST_FAULTS:
                    break
        table.accepted()
        making.require_room(self.audit, len(self.texts))
        summary = _("Items in this table: %(all)s. New: %(new)s.")
        return Report(summary % {"all": rows.height, "new": len(self.texts)})

    def apply(self, job: Job) -> dict[str, Any]:
        policies.lock(self.audit)
        summary = self.check().summary  # again, since others may have been added
        making.store(self.audit, self.texts, actor=self.actor)
        url = reverse("judging:known-answers", args=[self.audit.slug])
        return {"added": len(self.texts), "message": summary, "url": url}


def written_download(audit: Audit, extension: str) -> StreamingHttpResponse:
    """Those in use, for another audit. A real answer's text stays where an erasure can reach it."""
    written = audit.known_answers.in_use().filter(source=None).order_by("pk")
    rows = [
        (
            *(one.use, one.language, str(one.prompt), str(one.entity or ""), one.country),
            *(one.text.answer, "\n".join(one.text.links), one.outcome, one.text.explanation),
        )
        for one in written.select_related("text", "prompt", "entity")
    ]
    return table_download("practice-and-gold", extension, [one.name for one in COLUMNS], rows)
