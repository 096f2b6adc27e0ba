"""Tables for people to take away, written a piece at a time."""

import csv
import io
import json
from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from itertools import chain, islice
from typing import IO, Any

import polars as pl

from panels.tables import formulas
from panels.tables.batches import batched
from panels.tables.sheets import plain, write_sheets

MEDIA_TYPES = {
    "csv": "text/csv; charset=utf-8",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "json": "application/json",
}
BATCH_ROWS = 500

Rows = Iterable[Sequence[Any]]


def write_table(kind: str, header: Sequence[str], rows: Rows) -> Iterator[bytes]:
    """The pieces of a file of one of the `MEDIA_TYPES`.

    Cells are text, numbers, booleans, dates, times or `None`.
    """
    return {"csv": _csv, "xlsx": write_sheets, "json": _json}[kind](header, rows)


def write_frames(
    kind: str, header: Sequence[str], frames: Iterable[pl.DataFrame]
) -> Iterator[bytes]:
    """As `write_table`, for rows that come in batches with the header's columns."""
    if kind != "csv":
        yield from write_table(kind, header, chain.from_iterable(f.iter_rows() for f in frames))
        return
    yield from _csv([*header, formulas.GUARDED], ())
    for frame in frames:
        piece = io.BytesIO()
        formulas.guarded(frame).write_csv(
            piece, include_header=False, quote_style="non_numeric", line_terminator="\r\n"
        )
        yield piece.getvalue()


def write_frame(frame: pl.DataFrame, file: IO[bytes]) -> None:
    """As a CSV from `write_table`, but far faster for rows that are already in polars."""
    safe = formulas.guarded(frame) if formulas.any_needs_guard(frame) else frame
    safe.write_csv(file, include_bom=True, quote_style="non_numeric")


def csv_cell(cell: object) -> str:
    """As it stands in a CSV from `write_table`."""
    return _lines([[cell]]).removesuffix("\r\n")


def _inert(cell: object) -> object:
    if formulas.needs_guard(cell):
        return f"'{cell}"
    return cell.isoformat() if isinstance(cell, date) else cell


def _csv(header: Sequence[str], rows: Rows) -> Iterator[bytes]:
    yield "\ufeff".encode()  # without it Excel assumes the local code page
    remaining = iter(rows)
    first = list(islice(remaining, BATCH_ROWS))
    rows = chain(first, remaining)
    # The header leaves before the later rows are known.
    if len(first) == BATCH_ROWS or any(map(formulas.needs_guard, chain.from_iterable(first))):
        header, rows = [*header, formulas.GUARDED], ([*row, formulas.YES] for row in rows)
    for batch in batched(chain([header], rows), BATCH_ROWS):
        yield _lines(batch).encode()


def _lines(rows: Rows) -> str:
    text = io.StringIO()
    # Quoted text stays in one cell where a spreadsheet splits on semicolons.
    csv.writer(text, quoting=csv.QUOTE_NONNUMERIC).writerows(map(_inert, row) for row in rows)
    return text.getvalue()


def _json(header: Sequence[str], rows: Rows) -> Iterator[bytes]:
    yield b"["
    for index, batch in enumerate(batched(rows, BATCH_ROWS)):
        records = [dict(zip(header, row, strict=True)) for row in batch]
        text = json.dumps(records, ensure_ascii=False, default=plain)
        yield f"{',' if index else ''}\n{text[1:-1]}".encode()
    yield b"\n]\n"
