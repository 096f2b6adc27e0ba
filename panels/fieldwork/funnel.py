"""How far each cell has come from planned to judged. It holds no outcome."""

from io import BytesIO

import polars as pl
from django.db.models import Count, Q, Sum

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
VALID, AWAITING = pl.col("invalid").is_null(), pl.col("outcome").is_null()
OBSERVATION_COUNTS = {
    "recorded": pl.len(),
    "valid": VALID.sum(),
    "judged": (VALID & ~AWAITING).sum(),
    "awaiting_judges": AWAITING.sum(),
}
COLUMNS = pl.Schema(
    {"wave": pl.Int64}
    | dict.fromkeys(CELL[1:], pl.String)
    | dict.fromkeys([*SLOT_COUNTS, *OBSERVATION_COUNTS], pl.Int64)
)


def funnel(audit: Audit, observations: pl.DataFrame) -> pl.DataFrame:
    """One row for each cell, given the study's observations. Pages use `kept_funnel`.

    `judged` counts the valid observations that need no more judging; `awaiting_judges` counts
    invalid ones too, since they are judged all the same.
    """
    rows = audit.slots.values_list("wave__number", *CELL[1:]).annotate(**SLOT_COUNTS)
    slots = pl.DataFrame(list(rows), {n: COLUMNS[n] for n in (*CELL, *SLOT_COUNTS)}, orient="row")
    seen = observations.group_by(CELL).agg(**OBSERVATION_COUNTS)
    seen = seen.cast({name: COLUMNS[name] for name in seen.columns})
    return slots.join(seen, on=CELL, how="full", coalesce=True).fill_null(0).sort(CELL)


def as_file(cells: pl.DataFrame) -> bytes:
    file = BytesIO()
    cells.write_ipc(file, compression="zstd")
    return file.getvalue()


def kept_funnel(snapshot: Snapshot) -> pl.DataFrame:
    file = bytes(snapshot.funnel_file)
    return pl.read_ipc(file) if file else COLUMNS.to_frame()
