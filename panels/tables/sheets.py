"""Writing XLSX, with more rows and longer text than a sheet holds."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from tempfile import TemporaryDirectory, TemporaryFile
from typing import Any

PIECE_BYTES = 1 << 20
SHEET_ROWS = 1_048_576
CELL_UNITS = 32_767  # of UTF-16, in which an emoji takes two


def continuation(header: str) -> str:
    """Stands after the last column, before each further part of a long text."""
    return f"{header} (continued)"


def is_full(text: str) -> bool:
    return len(text) > CELL_UNITS // 2 and len(text.encode("utf-16-le")) // 2 >= CELL_UNITS


def write_sheets(header: Sequence[str], rows: Iterable[Sequence[Any]]) -> Iterator[bytes]:
    from xlsxwriter import Workbook

    with TemporaryDirectory() as scratch, TemporaryFile() as file:
        options = {"constant_memory": True, "use_zip64": True, "tmpdir": scratch}
        with Workbook(file, options | {"nan_inf_to_errors": True}) as book:
            sheet = _new_sheet(book, header)
            for index, row in enumerate(rows):
                if index and not index % (SHEET_ROWS - 1):
                    sheet = _new_sheet(book, header)
                _write_row(sheet, index % (SHEET_ROWS - 1) + 1, _fitted(header, row))
        file.seek(0)
        while piece := file.read(PIECE_BYTES):
            yield piece


def _new_sheet(book: Any, header: Sequence[str]) -> Any:
    sheet = book.add_worksheet()
    sheet.freeze_panes(1, 0)
    _write_row(sheet, 0, header)
    return sheet


def _fitted(header: Sequence[str], row: Sequence[Any]) -> list[Any]:
    cells, size = list(row), CELL_UNITS // 2
    for at, cell in enumerate(row):
        if isinstance(cell, str) and is_full(cell):
            cells[at] = cell[:size]
            for start in range(size, len(cell), size):
                cells += continuation(header[at]), cell[start : start + size]
    return cells


def _write_row(sheet: Any, number: int, row: Sequence[Any]) -> None:
    for at, cell in enumerate(row):
        if isinstance(cell, int | float):
            sheet.write(number, at, cell)
        elif cell is not None:
            text = plain(cell)
            if text.startswith("<r>") and text.endswith("</r>"):
                # XlsxWriter would copy such text into the sheet as its own XML.
                sheet.write_rich_string(number, at, text[0], text[1], text[2:])
            else:
                sheet.write_string(number, at, text)


def plain(cell: object) -> str:
    return cell.isoformat() if isinstance(cell, date) else str(cell)
