"""Made-up rows, sent through the site's own imports as a file."""

from collections.abc import Mapping, Sequence
from typing import Any

from django.core.files.base import ContentFile

from panels.core.imports.base import Import, carry_out, receive
from panels.core.models import Job, User
from panels.tables.writing import write_table


def import_rows(
    kind: type[Import], name: str, rows: Sequence[Mapping[str, Any]], *, actor: User, **options: Any
) -> None:
    content = b"".join(write_table("csv", list(rows[0]), (list(row.values()) for row in rows)))
    upload = receive(kind, ContentFile(content, f"{name}.csv"), options, actor=actor)
    carry_out(Job(actor=actor), str(upload.pk), {"mapping": {}, "values": {}})
