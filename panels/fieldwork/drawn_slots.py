"""Between a draw's counts and the stored slots."""

from collections.abc import Iterable
from itertools import count
from uuid import UUID

from django.db import connection
from django.db.models import Max

from panels.audits.models import Audit, DesignVersion, Wave
from panels.core.database.bulk import insert_rows
from panels.fieldwork.models import Slot
from panels.method.draws import Slots
from panels.method.vocabulary import Panel


def add_slots(audit: Audit, drawn: Iterable[Slots], *, amendment: UUID | None = None) -> None:
    """Number them on from the last. The caller, a freeze or an amendment, has locked the audit."""
    waves = dict(Wave.objects.filter(audit=audit).values_list("number", "pk"))
    numbers = count(audit.slots.aggregate(last=Max("number", default=0))["last"] + 1)
    version = DesignVersion._meta.pk.get_db_prep_value(amendment, connection)
    insert_rows(
        Slot,
        ["audit", "number", "wave", "panel", "country", "language", "amendment"],
        (
            (audit.pk, next(numbers), waves[wave], panel.value, country, language, version)
            for wave, panel, country, language, people in drawn
            for _ in range(people)
        ),
    )


def drawn_slots(audit: Audit) -> list[Slots]:
    """A frozen audit's slots by cell, from its latest design."""
    rows = audit.versions.values_list("design__slots", flat=True).latest("number")
    return [Slots(**row | {"panel": Panel(row["panel"])}) for row in rows]
