"""How far each cell has come from planned to judged. It holds no outcome."""

from collections import defaultdict
from typing import Any

from django.db.models import Count, Q, Sum

from panels.audits.models import Audit
from panels.fieldwork.models import Slot

CELL = ("wave", "panel", "country", "language")
SLOT_COUNTS = {
    "planned": Count("*"),
    "invitations": Count("pk", filter=Q(invited=True)),
    "started": Count("pk", filter=Q(state=Slot.State.STARTED)),
    "finished": Count("pk", filter=Q(state=Slot.State.FINISHED)),
    "unfilled": Count("pk", filter=Q(state=Slot.State.UNFILLED)),
    "replaced": Sum("turn"),
}
OBSERVATION_COUNTS = {
    "recorded": Count("*"),
    "valid": Count("pk", filter=Q(invalid="")),
    "judged": Count("pk", filter=Q(invalid="", awaits_judges=False)),
    "awaiting_judges": Count("pk", filter=Q(awaits_judges=True)),
}


def funnel(audit: Audit) -> list[dict[str, Any]]:
    """One row of plain values for each cell. This reads every record: keep the result for pages.

    `judged` counts the valid observations that need no more judging; `awaiting_judges` counts
    invalid ones too, since they are judged all the same.
    """
    cells: defaultdict[tuple[Any, ...], dict[str, int]] = defaultdict(
        lambda: dict.fromkeys([*SLOT_COUNTS, *OBSERVATION_COUNTS], 0)
    )
    for records, wave, counts in (
        (audit.slots, "wave__number", SLOT_COUNTS),
        (audit.observations, "wave", OBSERVATION_COUNTS),
    ):
        for row in records.values_list(wave, *CELL[1:]).annotate(**counts):
            cells[row[: len(CELL)]].update(zip(counts, row[len(CELL) :], strict=True))
    return [dict(zip(CELL, cell, strict=True)) | cells[cell] for cell in sorted(cells)]
