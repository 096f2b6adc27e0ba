"""The one sheet of an XLSX workbook that holds the table."""

import io
import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import islice
from zipfile import ZipFile

import polars as pl
from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, CellError

from panels.method import limits
from panels.method.faults import BadInput, Fault, Phrase, quoted
from panels.method.source import BLOCK_BYTES, Source, damage_reported
from panels.method.tables.columns import Cells, Wanted, filled, find_header
from panels.method.tables.grid import Grid
from panels.method.vocabulary import N_

CELL_ADDRESS = re.compile(rb"""\sr\s*=\s*["']([A-Za-z]{0,9})(\d{1,12})""")
LOOKS_GROUPED = re.compile(r"-?[1-9]\d{0,2}\.\d{3}")


class Workbook(Grid):
    def __init__(self, source: Source, wanted: Wanted) -> None:
        source = replace(source, limit=min(source.limit, limits.WORKBOOK_BYTES))
        content = io.BytesIO(b"".join(source.blocks()))
        _check_extent(source, content)
        self._verbatim = {column.name for column in wanted.columns if column.parser.is_text}
        try:
            content.seek(0)
            book = CalamineWorkbook.from_filelike(content)
            sheets = [book.get_sheet_by_name(name) for name in book.sheet_names]
        except CalamineError:
            remedy = N_("This is not an XLSX workbook. Save it as XLSX or CSV, or unpack it.")
            raise BadInput(Fault(source.name, remedy)) from None
        tops = {sheet.name: _top(sheet) for sheet in sheets}
        name = _sheet_with_table(source.name, tops, wanted)
        top = tops.get(name, [])
        super().__init__(source.name, top, find_header(top, wanted)[1])
        self._sheet = next(sheet for sheet in sheets if sheet.name == name)

    def frames(self, positions: Mapping[str, int]) -> Iterator[pl.DataFrame]:
        parsed = {at for name, at in positions.items() if name not in self._verbatim}
        rows = enumerate(_rows(self._sheet, parsed), 1)
        return self._batched(islice(rows, self.header_row, None), positions)


def _sheet_with_table(file: str, tops: Mapping[str, list[Cells]], wanted: Wanted) -> str:
    fitting = [name for name, top in tops.items() if find_header(top, wanted)[0]]
    if len(fitting) > 1:
        remedy = N_("Several sheets have these columns: %(sheets)s. Keep only one of them.")
        raise BadInput(Fault(file, Phrase(remedy, sheets=", ".join(map(quoted, fitting)))))
    return max(fitting or tops, key=lambda name: sum(map(filled, tops[name])), default="")


def _top(sheet: CalamineSheet) -> list[Cells]:
    return list(islice(_rows(sheet, set()), limits.TITLE_ROWS + 1))


def _rows(sheet: CalamineSheet, parsed: set[int]) -> Iterator[Cells]:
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


def _check_extent(source: Source, content: io.BytesIO) -> None:
    """Calamine lays a sheet out in full, so one far-off cell could ask for all the memory."""
    with damage_reported(source.name), ZipFile(content) as archive:
        parts = [part for part in archive.infolist() if not part.flag_bits & 1]
        limits.check_size(source.name, sum(part.file_size for part in parts), source.limit)
        area = 0
        for part in parts:
            letters, height = set(), 0
            with archive.open(part) as stream:
                while block := stream.read(BLOCK_BYTES) + stream.readline(BLOCK_BYTES):
                    if addresses := CELL_ADDRESS.findall(block):
                        columns, rows = zip(*addresses, strict=True)
                        letters |= set(columns)
                        height = max(height, *map(int, set(rows)))
            width = max(map(_column_number, letters), default=0)
            limits.check_columns(source.name, width)
            area += width * height
    if area > limits.SHEET_CELLS:
        remedy = N_("The sheets span more than %(limit)s cells. Save the table as CSV.")
        raise BadInput(Fault(source.name, Phrase(remedy, limit=f"{limits.SHEET_CELLS:,}")))


def _column_number(letters: bytes) -> int:
    places = enumerate(reversed(letters.upper()))
    return sum((letter - ord("A") + 1) * int(26**place) for place, letter in places)
