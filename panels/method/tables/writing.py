"""Tables for people to take away, written a piece at a time."""

import csv
import io
import json
import re
from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from itertools import chain, islice
from tempfile import TemporaryDirectory, TemporaryFile
from typing import IO, Any

import polars as pl

from panels.method.tables.parsers import FORMULA

MEDIA_TYPES = {
    "csv": "text/csv; charset=utf-8",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "json": "application/json",
}
BATCH_ROWS = 500
PIECE_BYTES = 1 << 20
SHEET_ROWS = 1_048_576
SHEET_CELL_CHARACTERS = 32_767
STARTS_FORMULA = re.compile(FORMULA)

Rows = Iterable[Sequence[Any]]


def write_table(kind: str, header: Sequence[str], rows: Rows) -> Iterator[bytes]:
    """The pieces of a file of one of the `MEDIA_TYPES`.

    Cells are text, numbers, booleans, dates, times or `None`.
    """
    return {"csv": _csv, "xlsx": _xlsx, "json": _json}[kind](header, rows)


def write_frames(
    kind: str, header: Sequence[str], frames: Iterable[pl.DataFrame]
) -> Iterator[bytes]:
    """As `write_table`, for rows that come in batches with the header's columns."""
    if kind != "csv":
        yield from write_table(kind, header, chain.from_iterable(f.iter_rows() for f in frames))
        return
    yield from _csv(header, ())
    for frame in frames:
        piece = io.BytesIO()
        _inert_frame(frame).write_csv(
            piece, include_header=False, quote_style="non_numeric", line_terminator="\r\n"
        )
        yield piece.getvalue()


def write_frame(frame: pl.DataFrame, file: IO[bytes]) -> None:
    """As a CSV from `write_table`, but far faster for rows that are already in polars."""
    _inert_frame(frame).write_csv(file, include_bom=True, quote_style="non_numeric")


def _inert_frame(frame: pl.DataFrame) -> pl.DataFrame:
    return frame.with_columns(pl.col(pl.String).str.replace(f"^({FORMULA})", "'$1"))


def _batches(rows: Rows) -> Iterator[list[Sequence[Any]]]:
    remaining = iter(rows)
    while batch := list(islice(remaining, BATCH_ROWS)):
        yield batch


def _inert(cell: object) -> object:
    if isinstance(cell, str):
        return f"'{cell}" if STARTS_FORMULA.match(cell) else cell
    return cell.isoformat() if isinstance(cell, date) else cell


def _csv(header: Sequence[str], rows: Rows) -> Iterator[bytes]:
    yield "\ufeff".encode()  # without it Excel assumes the local code page
    for batch in _batches(chain([header], rows)):
        text = io.StringIO()
        # Quoted text stays in one cell where a spreadsheet splits on semicolons.
        writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
        writer.writerows(map(_inert, row) for row in batch)
        yield text.getvalue().encode()


def _json(header: Sequence[str], rows: Rows) -> Iterator[bytes]:
    yield b"["
    for index, batch in enumerate(_batches(rows)):
        records = [dict(zip(header, row, strict=True)) for row in batch]
        text = json.dumps(records, ensure_ascii=False, default=_plain)
        yield f"{',' if index else ''}\n{text[1:-1]}".encode()
    yield b"\n]\n"


def _plain(cell: object) -> str:
    return cell.isoformat() if isinstance(cell, date) else str(cell)


def _xlsx(header: Sequence[str], rows: Rows) -> Iterator[bytes]:
    from xlsxwriter import Workbook

    with TemporaryDirectory() as scratch, TemporaryFile() as file:
        options = {"constant_memory": True, "use_zip64": True, "tmpdir": scratch}
        with Workbook(file, options | {"nan_inf_to_errors": True}) as book:
            sheet = _new_sheet(book, header)
            for index, row in enumerate(rows):
                if index and not index % (SHEET_ROWS - 1):
                    sheet = _new_sheet(book, header)
                _write_row(sheet, index % (SHEET_ROWS - 1) + 1, row)
        file.seek(0)
        while piece := file.read(PIECE_BYTES):
            yield piece


def _new_sheet(book: Any, header: Sequence[str]) -> Any:
    sheet = book.add_worksheet()
    sheet.freeze_panes(1, 0)
    _write_row(sheet, 0, header)
    return sheet


def _write_row(sheet: Any, number: int, row: Sequence[Any]) -> None:
    """Text too long for a cell goes on in further cells, after the last column."""
    size = SHEET_CELL_CHARACTERS
    overflow = [
        cell[start : start + size]
        for cell in row
        if isinstance(cell, str)
        for start in range(size, len(cell), size)
    ]
    for at, cell in enumerate([*row, *overflow]):
        if isinstance(cell, int | float):
            sheet.write(number, at, cell)
        elif cell is not None:
            text = _plain(cell)[:size]
            if text.startswith("<r>") and text.endswith("</r>"):
                # XlsxWriter would copy such text into the sheet as its own XML.
                sheet.write_rich_string(number, at, text[0], text[1], text[2:])
            else:
                sheet.write_string(number, at, text)
