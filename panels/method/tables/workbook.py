"""The one sheet of an XLSX workbook that holds the table."""

import io
import re
import subprocess
import sys
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import islice
from zipfile import ZipFile

import polars as pl
from python_calamine import CalamineSheet, CalamineWorkbook, CellError

from panels.method import limits
from panels.method.faults import BadInput, Fault, Phrase, quoted
from panels.method.source import Source, damage_reported
from panels.method.tables import trial_load
from panels.method.tables.columns import Cells, Wanted, filled, find_header
from panels.method.tables.grid import Grid
from panels.method.tables.sheets import CELL_UNITS, continuation, is_full
from panels.method.vocabulary import N_

LOOKS_GROUPED = re.compile(r"-?[1-9]\d{0,2}\.\d{3}")
CUT_SHORT = N_("This text fills a whole cell of a sheet, and may be cut short. Use CSV or JSON.")


class Workbook(Grid):
    def __init__(self, source: Source, wanted: Wanted) -> None:
        self._verbatim = {column.name for column in wanted.columns if column.parser.is_text}
        sheets = _load(source)
        tops = {sheet.name: _top(sheet) for sheet in sheets}
        name = _sheet_with_table(source.name, tops, wanted)
        top = tops.get(name, [])
        super().__init__(source.name, top, find_header(top, wanted)[1])
        self._sheet = next(sheet for sheet in sheets if sheet.name == name)

    def _frames(self, positions: Mapping[str, int]) -> Iterator[pl.DataFrame]:
        parsed = {at for name, at in positions.items() if name not in self._verbatim}
        rows = islice(enumerate(_rows(self._sheet, parsed), 1), self.header_row, None)
        return self._batched(self._whole(rows, positions.values()), positions)

    def _whole(
        self, rows: Iterable[tuple[int, list[str]]], read: Collection[int]
    ) -> Iterator[tuple[int, Cells]]:
        """Joins what an export has split. Text that a spreadsheet has cut off is a fault."""
        unnamed = [at for at, name in enumerate(self.header[:-1]) if not name]
        continued = {continuation(self.header[at]): at for at in read}
        for number, cells in rows:
            if max(map(len, cells)) > CELL_UNITS // 2 and any(is_full(cells[at]) for at in read):
                self._refuse(number, CUT_SHORT)
                continue
            for at in unnamed:
                if cells[at] in continued:
                    cells[continued[cells[at]]] += cells[at + 1]
            yield number, cells


def _sheet_with_table(file: str, tops: Mapping[str, list[Cells]], wanted: Wanted) -> str:
    fitting = [name for name, top in tops.items() if find_header(top, wanted)[0]]
    if len(fitting) > 1:
        remedy = N_("Several sheets have these columns: %(sheets)s. Keep only one of them.")
        raise BadInput(Fault(file, Phrase(remedy, sheets=", ".join(map(quoted, fitting)))))
    return max(fitting or tops, key=lambda name: sum(map(filled, tops[name])), default="")


def _top(sheet: CalamineSheet) -> list[Cells]:
    return list(islice(_rows(sheet, set()), limits.TITLE_ROWS + 1))


def _rows(sheet: CalamineSheet, parsed: set[int]) -> Iterator[list[str]]:
    if sheet.start is not None:
        for cells in sheet.iter_rows(preserve_errors=True):
            yield [
                cell if isinstance(cell, str) else _text(cell, at in parsed)
                for at, cell in enumerate(cells)
            ]


def _text(cell: object, parsed: bool) -> str:
    if isinstance(cell, CellError):
        return cell.value
    if not isinstance(cell, float):
        return str(cell)
    text = str(cell).removesuffix(".0")
    # A sheet knows that 1.234 is no thousand; a fourth decimal passes that on to the parsers.
    return f"{text}0" if parsed and LOOKS_GROUPED.fullmatch(text) else text


def _load(source: Source) -> list[CalamineSheet]:
    source = replace(source, limit=min(source.limit, limits.WORKBOOK_BYTES))
    content = b"".join(source.blocks())
    with damage_reported(source.name), ZipFile(io.BytesIO(content)) as archive:
        unpacked = sum(part.file_size for part in archive.infolist())
    limits.check_size(source.name, unpacked, source.limit)
    memory = limits.WORKBOOK_MEMORY + limits.WORKBOOK_MEMORY_PER_BYTE * unpacked
    trial = [sys.executable, "-P", trial_load.__file__, str(memory)]
    if subprocess.run(trial, input=content, capture_output=True).returncode:  # noqa: S603
        remedy = N_(
            "This is not an XLSX workbook, or it has cells far outside its table."
            " If it is a zip, unpack it. Otherwise save the table as CSV."
        )
        raise BadInput(Fault(source.name, remedy))
    book = CalamineWorkbook.from_filelike(io.BytesIO(content))
    sheets = [book.get_sheet_by_name(name, load_merged_cells=False) for name in book.sheet_names]
    limits.check_columns(source.name, max((sheet.width for sheet in sheets), default=0))
    return sheets
