"""How far each cell has come from planned to judged. It holds no outcome."""

from collections.abc import Mapping
from io import BytesIO
from typing import Any

import polars as pl
from django.db.models import Count, Q, QuerySet, Sum

from panels.audits.models import Audit, Snapshot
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
COLUMNS = pl.Schema(
    {"wave": pl.Int64}
    | dict.fromkeys(CELL[1:], pl.String)
    | dict.fromkeys([*SLOT_COUNTS, *OBSERVATION_COUNTS], pl.Int64)
)


def funnel(audit: Audit) -> pl.DataFrame:
    """One row for each cell. This reads every record, so pages use `kept_funnel`.

    `judged` counts the valid observations that need no more judging; `awaiting_judges` counts
    invalid ones too, since they are judged all the same.
    """
    slots = _counted(audit.slots.values_list("wave__number", *CELL[1:]), SLOT_COUNTS)
    observations = _counted(audit.observations.values_list(*CELL), OBSERVATION_COUNTS)
    return slots.join(observations, on=CELL, how="full", coalesce=True).fill_null(0).sort(CELL)


def as_file(cells: pl.DataFrame) -> bytes:
    file = BytesIO()
    cells.write_ipc(file, compression="zstd")
    return file.getvalue()


def kept_funnel(snapshot: Snapshot) -> pl.DataFrame:
    file = bytes(snapshot.funnel_file)
    return pl.read_ipc(file) if file else COLUMNS.to_frame()


def _counted(cells: QuerySet[Any, Any], counts: Mapping[str, Any]) -> pl.DataFrame:
    schema = {name: COLUMNS[name] for name in (*CELL, *counts)}
    return pl.DataFrame(list(cells.annotate(**counts)), schema, orient="row")
