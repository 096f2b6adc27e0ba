"""How far each cell has come from planned to judged. It holds no outcome."""

from io import BytesIO
from typing import Any

import polars as pl
from django.db.models import Count, Q, Sum
from django.utils.translation import gettext_lazy as _

from panels.audits import policies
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
STAGES = {
    "planned": _("Planned"),
    "invitations": _("Invited"),
    "started": _("Partly answered"),
    "finished": _("Finished"),
    "replaced": _("Replaced"),
    "unfilled": _("No reserve left"),
    "recorded": _("Recorded"),
    "valid": _("Valid"),
    "judged": _("Judged"),
    "awaiting_judges": _("Awaiting judges"),
}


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


def stored_funnel(audit: Audit) -> dict[str, Any]:
    policies.require_frozen(audit)
    snapshot = Snapshot.objects.of(audit).get()
    cells = kept_funnel(snapshot)
    return {"computed_at": snapshot.computed_at, "stale": snapshot.stale, "cells": cells}
