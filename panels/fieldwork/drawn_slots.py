"""Between a draw's counts and the stored slots."""

from collections.abc import Iterable
from itertools import count
from uuid import UUID

from django.db import connection
from django.db.models import Count, Max

from panels.audits.design.canonical import ESCALATION_PANELS
from panels.audits.design.schema import SLOT_KEYS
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
    """A frozen audit's slots by cell, from its latest design, which may seal an escalation's."""
    rows, in_format = audit.versions.values_list("design__slots", "format").latest("number")
    cells = [[row[key] for key in SLOT_KEYS] for row in rows or ()]
    if in_format > 1:
        samples = Slot.objects.filter(amendment__audit=audit, panel__in=ESCALATION_PANELS)
        cells += samples.values_list("wave__number", *SLOT_KEYS[1:-1]).annotate(Count("pk"))
    return [Slots(wave, Panel(panel), *rest) for wave, panel, *rest in cells]
