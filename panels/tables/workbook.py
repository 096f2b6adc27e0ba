"""The one sheet of a workbook that holds the table."""

import io
import json
import re
import subprocess
import sys
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice

import polars as pl
from python_calamine import CalamineSheet, CalamineWorkbook, CellError
from xlsxwriter.utility import xl_range

from panels.tables import limits, trial_load
from panels.tables.columns import Cells, Wanted, filled, find_header
from panels.tables.faults import N_, BadInput, Fault, Phrase, quoted
from panels.tables.grid import Grid, SheetNeeded
from panels.tables.sheets import CELL_UNITS, continuation, is_full
from panels.tables.source import Source
from panels.tables.trial_load import Area
from panels.tables.unpacking import open_zip, unpacked_size

LOOKS_GROUPED = re.compile(r"-?[1-9]\d{0,2}\.\d{3}")
CUT_SHORT = N_("This text fills a whole cell of a sheet, and may be cut short. Use CSV or JSON.")
MERGED = N_(
    "The cells %(cells)s are merged, and only the first holds the value. Unmerge them, and fill"
    " in each one."
)
UNCOMPUTED = N_(
    "The formula in %(cells)s was saved without its result. Open the workbook in a spreadsheet,"
    " recalculate it and save it again."
)
FAILED_FORMULA = N_("The cell %(cells)s shows the error %(error)s. Put a value in its place.")

Row = tuple[int, Sequence[object]]


class Workbook(Grid):
    def __init__(self, source: Source, wanted: Wanted) -> None:
        self._verbatim = {column.name for column in wanted.columns if column.parser.is_text}
        self._checked = set() if source.admitted else {column.name for column in wanted.columns}
        sheets, areas = _load(source)
        tops = {sheet.name: _top(sheet) for sheet in sheets if sheet.start is not None}
        self.sheets, self.sheet = list(tops), _sheet_with_table(source, tops, wanted)
        top = tops.get(self.sheet, [])
        super().__init__(source, top, find_header(top, wanted)[1])
        self._sheet = next(sheet for sheet in sheets if sheet.name == self.sheet)
        self._areas = [area for sheet, area in areas if sheet == self.sheet]
        assert self._sheet.end
        self._first_column = self._sheet.end[1] + 1 - len(self.header)
        if self._checked:
            self._require_named_in_header(Wanted(wanted.columns, {}))

    def _frames(self, positions: Mapping[str, int]) -> Iterator[pl.DataFrame]:
        parsed = {at for name, at in positions.items() if name not in self._verbatim}
        checked = {at for name, at in positions.items() if name in self._checked}
        rows: Iterable[Row] = enumerate(self._sheet.iter_rows(preserve_errors=True), 1)
        if checked:
            self._require_computed(checked)
            # An error in any other column is a value that its parser cannot read.
            rows = self._without_errors(self._without_merged(rows, checked), checked - parsed)
        texts = ((n, _texts(cells, parsed)) for n, cells in rows if n > self.header_row)
        return self._batched(self._whole(texts, positions.values(), checked), positions)

    def _require_named_in_header(self, wanted: Wanted) -> None:
        """A name that is merged down into the header would leave its column unread."""
        for area in self._areas:
            at = area.left - self._first_column
            covers = area.kind == "merged" and area.top < len(self.titles) <= area.bottom
            if covers and 0 <= at < len(self.header) and not self.header[at]:
                named = wanted.candidates([self.titles[area.top][at]])
                if named.keys() - wanted.candidates(self.header).keys():
                    remedy = Phrase(MERGED, cells=xl_range(*area[1:]))
                    raise BadInput(Fault(self.file, remedy, area.top + 1))

    def _require_computed(self, read: Collection[int]) -> None:
        """Such a cell reads as empty or 0, and in the header it would hide its whole column."""
        header = self.header_row - 1
        for area in self._areas:
            if area.kind != "uncomputed" or area.bottom < header:
                continue
            if area.top <= header or self._columns_of(area, read):
                remedy = Phrase(UNCOMPUTED, cells=xl_range(*area[1:]))
                raise BadInput(Fault(self.file, remedy, area.top + 1))

    def _without_merged(self, rows: Iterable[Row], read: Collection[int]) -> Iterator[Row]:
        """Refuses a row in which a cell that is read shows the value of another."""
        starting = defaultdict(list)
        for area in self._areas:
            if area.kind == "merged":
                starting[area.top + 1].append(area)
        covering: dict[int, tuple[Area, object]] = {}
        named = set()
        for number, cells in rows:
            for area in starting.get(number, ()):
                first = area.left - self._first_column
                shown = cells[first] if 0 <= first < len(cells) else ""
                is_note = area.top == area.bottom and sum(cell != "" for cell in cells) == 1
                if not is_note:
                    covering |= dict.fromkeys(self._columns_of(area, read), (area, shown))
            hiding = [
                area
                for at, (area, shown) in covering.items()
                if self.header_row < number <= area.bottom + 1 and cells[at] != shown
            ]
            if not hiding or all(cell == "" for cell in cells):
                yield number, cells
                continue
            for area in hiding:
                if area not in named:
                    named.add(area)
                    self._refuse(area.top + 1, Phrase(MERGED, cells=xl_range(*area[1:])))

    def _without_errors(self, rows: Iterable[Row], read: Collection[int]) -> Iterator[Row]:
        """As text, every #N/A in a column of participants would be one and the same person."""
        for number, cells in rows:
            for at in read if number > self.header_row else ():
                if isinstance(cell := cells[at], CellError):
                    place = xl_range(*(number - 1, self._first_column + at) * 2)
                    self._refuse(number, Phrase(FAILED_FORMULA, cells=place, error=cell.value))
                    break
            else:
                yield number, cells

    def _columns_of(self, area: Area, read: Collection[int]) -> list[int]:
        return [at for at in read if area.left <= self._first_column + at <= area.right]

    def _whole(
        self, rows: Iterable[tuple[int, list[str]]], read: Collection[int], checked: Collection[int]
    ) -> Iterator[tuple[int, Cells]]:
        """Joins what an export has split. Text that a spreadsheet has cut off is a fault."""
        unnamed = [at for at, name in enumerate(self.header[:-1]) if not name]
        continued = {continuation(self.header[at]): at for at in read}
        for number, cells in rows:
            if max(map(len, cells)) > CELL_UNITS // 2 and any(is_full(cells[at]) for at in checked):
                self._refuse(number, CUT_SHORT)
                continue
            for at in unnamed:
                if cells[at] in continued:
                    cells[continued[cells[at]]] += cells[at + 1]
            yield number, cells


def _sheet_with_table(source: Source, tops: Mapping[str, list[Cells]], wanted: Wanted) -> str:
    if source.sheet:
        if source.sheet in tops:
            return source.sheet
        remedy = N_("No sheet of this name holds anything. These do: %(sheets)s.")
        said = Phrase(remedy, sheets=", ".join(map(quoted, tops)))
        raise SheetNeeded(Fault(source.name, said, value=source.sheet), list(tops))
    fitting = [name for name, top in tops.items() if find_header(top, wanted)[0]]
    if len(fitting) > 1:
        remedy = N_("Several sheets have these columns: %(sheets)s. Choose one, or keep only one.")
        said = Phrase(remedy, sheets=", ".join(map(quoted, fitting)))
        raise SheetNeeded(Fault(source.name, said), fitting)
    return max(fitting or tops, key=lambda name: sum(map(filled, tops[name])), default="")


def _top(sheet: CalamineSheet) -> list[Cells]:
    rows: Iterator[Sequence[object]] = sheet.iter_rows(preserve_errors=True)
    return [_texts(cells, set()) for cells in islice(rows, limits.TITLE_ROWS + 1)]


def _texts(cells: Sequence[object], parsed: set[int]) -> list[str]:
    return [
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


def _load(source: Source) -> tuple[list[CalamineSheet], list[tuple[str, Area]]]:
    source = replace(source, limit=min(source.limit, limits.WORKBOOK_BYTES))
    content = b"".join(source.blocks())
    allowance = source.most_unpacked
    whole = replace(Source.upload(source.name, content, source.limit), allowance=allowance)
    with open_zip(whole) as archive:
        unpacked = unpacked_size(archive)
    memory = limits.WORKBOOK_MEMORY + min(limits.WORKBOOK_MEMORY_PER_BYTE * unpacked, allowance)
    seconds = limits.WORKBOOK_SECONDS + unpacked // limits.WORKBOOK_BYTES_A_SECOND
    command = [sys.executable, "-P", trial_load.__file__, str(memory), str(seconds)]
    command += [] if source.admitted else ["inspect"]
    trial = subprocess.run(command, input=content, capture_output=True)  # noqa: S603
    if trial.returncode:
        remedy = N_(
            "This is not an XLSX workbook, or it has cells far outside its table."
            " If it is a zip, unpack it. Otherwise save the table as CSV."
        )
        raise BadInput(Fault(source.name, remedy))
    book = CalamineWorkbook.from_filelike(io.BytesIO(content))
    sheets = [book.get_sheet_by_name(name, load_merged_cells=False) for name in book.sheet_names]
    limits.check_columns(source.name, max((sheet.width for sheet in sheets), default=0))
    return sheets, [(sheet, Area(*area)) for sheet, area in json.loads(trial.stdout)]
