"""Rows of a file of observations that the audit holds already, under any id."""

from collections import defaultdict

import polars as pl
from django.db.models import F

from panels.core.database.bulk import look_up
from panels.fieldwork import duplicates, slots
from panels.fieldwork.models import Assignment, Slot
from panels.judging.blinding import Visibility
from panels.observations.imports.base import (
    BY_AN_AUDITOR,
    JUDGED,
    VALID,
    RecordImport,
    differences,
    may_repeat,
)
from panels.tables.columns import ROW
from panels.tables.faults import MOST_FAULTS, N_, Phrase
from panels.tables.reading import Table
from panels.tables.spelling import fold

ERASABLE = ("prompt", "answer", "links", "model_label", "plan")
CAPTURED_ID = r"^S\d{7,}-\d{2,}-\d{2,}$"


def stored_ids(run: RecordImport, visibility: Visibility) -> list[str]:
    """The ids that are stored already."""
    known, unlike = compare_with_stored(run.table, run.table.rows, visibility)
    hidden = N_("This id is stored already, and you may not see its record yet. Remove the row.")
    other = N_(
        "This id is stored already, with other content under %(columns)s. A record is never"
        " changed. To correct it, mark the stored one invalid, and give this row a new id."
    )
    for columns, numbers in unlike.items():
        remedy = Phrase(other, columns=", ".join(columns)) if columns else hidden
        run.refuse_rows(numbers, "id", remedy)
    return known


def compare_with_stored(
    table: Table, rows: pl.DataFrame, visibility: Visibility
) -> tuple[list[str], dict[tuple[str, ...], list[int]]]:
    """The ids that are stored, and the rows that differ from their records, by differing columns.

    Comparing must not tell the actor what is hidden, so such rows stand under no column.
    """
    codes = visibility.audit.observations.values_list("code", flat=True)
    known = list(look_up(codes, "code", rows["id"]))
    names = {*rows.columns, "answer"}
    compared = {name: field for name, field in visibility.columns.items() if name in names}
    visible = visibility.observations.values_list(*compared.values())
    unlike: defaultdict[tuple[str, ...], list[int]] = defaultdict(list)
    repeats = rows.filter(pl.col("id").is_in(known)).with_columns(
        judged=JUDGED | pl.col("error").is_not_null() | pl.col("drift").is_not_null()
    )
    for batch in table.whole(repeats):
        stored = {row[0]: row for row in look_up(visible, "code", batch["id"])}
        for given in batch.iter_rows(named=True):
            if given["id"] not in stored or (given["judged"] and not visibility.sees_verdicts):
                unlike[()].append(given[ROW])
                continue
            kept = dict(zip(compared, stored[given["id"]], strict=True))
            if kept["answer"] is None:
                kept = {name: value for name, value in kept.items() if name not in ERASABLE}
            if differing := differences(given, kept):
                unlike[tuple(differing)].append(given[ROW])
    return known, unlike


def lock_answered_slots(people: dict[str, int]) -> None:
    """A row may correct one of these people's answers, which their reserve may be sending too."""
    keys = pl.Series(list(people.values()), dtype=pl.Int64)
    live = slots.locked(Slot.objects.filter(wave__closed_at=None).only("pk"))
    list(look_up(live, "observations__participant", keys))


def refuse_copies(run: RecordImport, people: dict[str, int]) -> None:
    """Under a new id, a stored answer would count twice. `people` are those known, by name."""
    keys = pl.Series(list(people.values()), dtype=pl.Int64)
    # Before their answers are read, since they may send one meanwhile.
    _refuse_awaited(run, keys)
    valid = duplicates.occupied().values_list(*duplicates.FIELDS)
    stored = {duplicates.occasion(*row) for row in look_up(valid, "participant", keys)}
    stored.discard(None)
    known = run.new.filter(pl.col("participant").is_in(list(people)), VALID)
    given = known.select(ROW, "participant", "wave", "panel", "prompt", "observed_at")
    copies = [row for row, *rest in given.iter_rows() if duplicates.occasion(*rest) in stored]
    remedy = N_(
        "An answer to this prompt in this wave is stored already, from this participant or their"
        " reserve, and would count twice. Mark the stored one invalid first, or remove the row."
    )
    run.refuse_rows(copies, "id", remedy)
    _refuse_twins(run)


def _refuse_twins(run: RecordImport) -> None:
    """Within the file only the prompt tells: a form gives all of a person's answers one time."""
    rows = run.new.select(
        ROW, "participant", "wave", "panel", "prompt", valid=VALID & ~BY_AN_AUDITOR
    )
    rows = rows.filter("valid").drop("valid").drop_nulls()
    rows = rows.filter(may_repeat(pl.col("participant")))
    asked = {prompt: fold(prompt) for prompt in rows["prompt"].unique()}
    rows = rows.with_columns(pl.col("prompt").replace(asked)).filter(pl.col("prompt") != "")
    first = pl.first(ROW).over("participant", "wave", "panel", "prompt")
    twins = rows.select(ROW, first=first).filter(pl.col(ROW) != pl.col("first"))
    remedy = N_(
        "Row %(row)s has this participant’s answer to this prompt in this wave, so it would count"
        " twice. Mark one of the two invalid, or remove it."
    )
    for number, earlier in twins.head(MOST_FAULTS + 1).iter_rows():
        run.refuse_rows([number], "id", Phrase(remedy, row=earlier))


def refuse_captures(run: RecordImport) -> None:
    """Neither a capture's id, nor the capture itself behind a prefix."""
    remedy = N_("Ids of this form are kept for the audit’s own captures. Give a prefix on upload.")
    run.refuse_new(pl.col("id").str.contains(CAPTURED_ID), "id", remedy)
    bare = pl.col("id", "participant").str.strip_prefix(run.options.get("id_prefix", ""))
    given = run.new.select(ROW, bare, "observed_at")
    given = given.filter(pl.col("id").str.contains(CAPTURED_ID))
    own = run.audit.observations.values_list("code", "participant__pseudonym", "observed_at")
    captures = set(look_up(own, "code", given["id"]))
    copies = [row[0] for row in given.iter_rows() if row[1:] in captures]
    remedy = N_("This is one of the audit’s own captures. Upload the file without a prefix.")
    run.refuse_rows(copies, "id", remedy)


def _refuse_awaited(run: RecordImport, people: pl.Series) -> None:
    places = Assignment.objects.filter(slot__wave__closed_at=None, rank__gte=F("slot__turn"))
    places = places.exclude(rank=F("slot__turn"), slot__state=Slot.State.FINISHED)
    rows = places.values_list("participant__pseudonym", "slot__wave__number", "slot__panel")
    awaited = set(look_up(rows, "participant", people))
    given = run.new.filter(pl.col("participant").is_in([name for name, *_rest in awaited]), VALID)
    numbered = given.select(ROW, "participant", "wave", "panel").iter_rows()
    remedy = N_(
        "This participant can still answer in their slot, and would count twice. Record the answer"
        " there, or import it once the wave has closed."
    )
    run.refuse_rows([row[0] for row in numbered if row[1:] in awaited], "participant", remedy)
