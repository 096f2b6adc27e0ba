"""From a file to checked columns, or to all of its faults."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import takewhile
from pathlib import Path
from typing import Any

import polars as pl

from panels.tables.aside import Aside
from panels.tables.columns import ROW, Cells, Column, HeaderMapping, Wanted
from panels.tables.delimited import Delimited
from panels.tables.faults import MOST_FAULTS, N_, BadInput, Fault, Phrase, Unreadable
from panels.tables.grid import BATCH_ROWS, Grid
from panels.tables.records import LINES_OPENING, LIST_OPENING, Records
from panels.tables.source import ZIP_MARK, Source

SAME_FAULT_SHOWN = 10
MOST_FURTHER_HEADERS = 2
FEWEST_LABELS = 3
QUALTRICS_MARK = '{"ImportId"'

ValueMapping = Mapping[str, Mapping[str, str]]
OLD_OFFICE_MARK = b"\xd0\xcf\x11\xe0"
BYTE_ORDER_MARKS = b"\xef\xbb\xbf\xfe\xff"


class ColumnsMissing(BadInput):
    """With the header that the file has, from which a caller may tell what it is instead."""

    def __init__(self, faults: list[Fault], header: Cells) -> None:
        super().__init__(faults)
        self.header = header


class Table:
    """Rows as far as they could be read. Callers add their own faults, then ask for `accepted`."""

    def __init__(
        self, file: str, rows: pl.DataFrame, headers: Mapping[str, str], aside: Aside | None = None
    ) -> None:
        self.file = file
        self.rows = rows
        self.headers = headers  # of the columns that the file has
        self.faults: list[Fault] = []
        self.aside = aside

    def whole(self, rows: pl.DataFrame) -> Iterator[pl.DataFrame]:
        """Any of its rows in batches, with the column that was set aside."""
        for piece in self.aside.rejoined(rows) if self.aside else [rows]:
            yield from piece.iter_slices(BATCH_ROWS)

    def refuse(self, where: pl.Expr, column: str, remedy: str) -> None:
        """Record a fault in each row that meets a condition."""
        bad = self.rows.select(ROW, value=column, bad=where).filter("bad")
        self._record(bad, column, remedy)

    def refuse_repeats(self, *columns: str) -> None:
        rows = self.rows.select(ROW, *columns).drop_nulls()
        if rows.select(columns).hash_rows().n_unique() == rows.height:
            return
        repeats = rows.with_columns(first=pl.first(ROW).over(columns)).filter(
            pl.col(ROW) != pl.col("first")
        )
        remedy = N_("This is already in row %(row)s. Correct or remove one of the two.")
        header = ", ".join(self.headers[name] for name in columns if name in self.headers)
        for row, *values, first in repeats.head(MOST_FAULTS + 1).rows():
            value = ", ".join(map(str, values))
            self.faults.append(Fault(self.file, Phrase(remedy, row=first), row, header, value))

    def accepted(self) -> pl.DataFrame:
        if self.faults:
            raise BadInput(sorted(self.faults, key=lambda fault: fault.row or 0))
        return self.rows

    def _record(self, bad: pl.DataFrame, column: str, remedy: str) -> None:
        shown = (
            bad.select(ROW, pl.col("value").cast(pl.String))
            .with_columns(
                nth=pl.int_range(1, pl.len() + 1).over("value"), of=pl.len().over("value")
            )
            .filter(pl.col("nth") <= SAME_FAULT_SHOWN)
        )
        header = self.headers.get(column, column)
        for row, value, nth, count in shown.head(MOST_FAULTS + 1).rows():
            repeats = count - nth if nth == SAME_FAULT_SHOWN else 0
            self.faults.append(Fault(self.file, remedy, row, header, value, repeats))

    def _parse(self, column: Column, meanings: Mapping[str, str]) -> None:
        name, parser = column.name, column.parser
        cells = self.rows.get_column(name, default=None)
        if cells is None:
            values = pl.repeat(column.default, self.rows.height, dtype=parser.dtype, eager=True)
            self.rows = self.rows.with_columns(values.alias(name))
            return
        if parser.is_text:
            values = _meant(parser.bulk(cells) if parser.bulk else cells, meanings)
            empty = values.is_null()
        elif parser.bulk:
            values = parser.bulk(cells)
            left = cells.set(values.is_not_null(), None).cast(_own_categories())
            rest, empty = self._parse_distinct(column, left, meanings)
            values, empty = values.fill_null(rest), empty & values.is_null()
        else:
            values, empty = self._parse_distinct(column, cells, meanings)
        if column.default is not None:
            values = values.fill_null(pl.lit(column.default, parser.dtype))
        self.rows = self.rows.with_columns(values.alias(name))
        if column.required and not column.may_be_empty and empty.any():
            self.refuse(pl.lit(empty), name, N_("This cell is empty. Fill it in."))
        if column.unique:
            self.refuse_repeats(name)

    def _parse_distinct(
        self, column: Column, cells: pl.Series, meanings: Mapping[str, str]
    ) -> tuple[pl.Series, pl.Series]:
        """The values of categorical cells, and which cells are empty."""
        assert column.parser.reader
        distinct = cells.drop_nulls().unique().sort()
        places = dict(sorted(zip(distinct.to_physical(), distinct, strict=True)))
        texts = {at: meanings.get(cell.strip(), cell).strip() for at, cell in places.items()}
        read = column.parser.reader(list(texts.values()))
        values: list[object] = [None] * (max(places, default=0) + 1)
        codes, refused = cells.to_physical(), 0
        for at, text in texts.items():
            try:
                values[at] = read(text) if text else None
            except Unreadable as error:
                bad = self.rows.select(ROW, value=cells).filter(codes == at)
                self._record(bad, column.name, error.remedy)
                if (refused := refused + 1) > MOST_FAULTS:
                    break
        blank = [at for at, text in texts.items() if not text]
        empty = codes.is_in(blank).fill_null(True) if blank else codes.is_null()
        return pl.Series(values, dtype=column.parser.dtype).gather(codes), empty


def check_table(
    source: Source | Path,
    columns: Sequence[Column],
    *,
    mapping: HeaderMapping | None = None,
    values: ValueMapping | None = None,
    aside: str | None = None,
) -> Table:
    """Read `ROW` and every declared column; one that the file lacks holds its default.

    `mapping` gives the file's header for a column. `values` says, for a column, what to read in
    place of a trimmed cell. `aside` names an optional `TEXT` column that only `Table.whole` gives.
    """
    wanted = Wanted(columns, mapping or {})
    grid = open_grid(source, wanted)
    positions = _positions(grid, wanted)
    coded = {
        column.name: _own_categories()
        for column in columns
        if column.name in positions and not (column.parser.is_text or column.parser.bulk)
    }
    values = values or {}
    frames = (frame.cast(pl.Schema(coded)) for frame in grid.frames(positions))
    waiting = Aside(aside) if aside else None
    top: list[dict[str, Any]] = []
    parts = []
    for frame in frames:
        top += frame.head(MOST_FURTHER_HEADERS + 1 - len(top)).rows(named=True)
        parts.append(_set_aside(waiting, frame, values) if waiting else frame)
    if not (isinstance(source, Source) and source.admitted):
        _refuse_further_headers(grid.file, top, columns, values)
    headers = {name: grid.header[at] for name, at in positions.items()}
    table = Table(grid.file, pl.concat(parts), headers, waiting)
    parts.clear()  # or each column's cells would outlast their parsing
    table.faults += grid.faults + wanted.near_misses(grid.file, grid.header_row, grid.header)
    misplaced = N_("This looks like data, but stands above the header. Move the header to the top.")
    for row, cells in enumerate(grid.titles, 1):
        if _reads_as_data(cells, columns, positions):
            table.faults.append(Fault(grid.file, misplaced, row))
    held = [column for column in columns if column.name != aside]
    for column in held:
        table._parse(column, values.get(column.name, {}))
    marks = [waiting.mark] if waiting else []
    table.rows = table.rows.select(ROW, *(column.name for column in held), *marks)
    return table


def read_table(
    source: Source | Path,
    columns: Sequence[Column],
    *,
    mapping: HeaderMapping | None = None,
    values: ValueMapping | None = None,
) -> pl.DataFrame:
    """As `check_table`, for a caller with no checks of its own."""
    return check_table(source, columns, mapping=mapping, values=values).accepted()


def _set_aside(aside: Aside, rows: pl.DataFrame, values: ValueMapping) -> pl.DataFrame:
    absent = pl.repeat(None, rows.height, dtype=pl.String, eager=True)
    cells = _meant(rows.get_column(aside.name, default=absent), values.get(aside.name, {}))
    rows = aside.take(rows.with_columns(cells.alias(aside.name)))
    return rows.with_columns(map(_shared, rows.select(pl.col(pl.String))))


def _shared(texts: pl.Series) -> pl.Series:
    """The same texts. One that many rows repeat, such as a prompt, is held once."""
    distinct = texts.drop_nulls().unique()
    if 2 * distinct.len() > texts.len():
        return texts
    copies = pl.Series(texts.name, distinct.to_list(), pl.String).sort()
    return copies[texts.rank("dense") - 1]


def _meant(texts: pl.Series, meanings: Mapping[str, str]) -> pl.Series:
    return texts.replace({old: new or None for old, new in meanings.items()}) if meanings else texts


def _positions(grid: Grid, wanted: Wanted) -> dict[str, int]:
    positions = {name: places[0] for name, places in wanted.candidates(grid.header).items()}
    faults = wanted.faults(grid.file, grid.header_row, grid.header)
    # Where there are no rows yet, a missing column loses nothing.
    if faults and (not positions or any(f.height for f in grid.frames(positions)) or grid.faults):
        raise ColumnsMissing(faults, grid.header)
    return positions


def _refuse_further_headers(
    file: str, top: list[dict[str, Any]], columns: Sequence[Column], values: ValueMapping
) -> None:
    """Survey tools put each question's wording and id under the header, which is one fault."""

    def is_header(row: Mapping[str, str | None]) -> bool:
        texts = [(column, (row.get(column.name) or "").strip()) for column in columns]
        readable = [
            text in values.get(column.name, {}) or _is_readable(column, text)
            for column, text in texts
            if text and column.parser.reader
        ]
        return len(readable) >= FEWEST_LABELS and not any(readable)

    marked = [row for row in top if any(str(c).startswith(QUALTRICS_MARK) for c in row.values())]
    headers = list(takewhile(is_header, top))
    # Where no row can be read, it is the values that need mapping.
    if last := marked[-1:] or (headers[-1:] if len(headers) < len(top) else []):
        remedy = N_(
            "The header goes on down to row %(last)s, as in an export from Qualtrics or another"
            " survey tool. Keep the row that names the columns, and delete the others."
        )
        raise BadInput(Fault(file, Phrase(remedy, last=last[0][ROW]), top[0][ROW]))


def _is_readable(column: Column, text: str) -> bool:
    assert column.parser.reader
    try:
        column.parser.reader([text])(text)
    except Unreadable:
        return False
    return True


def _own_categories() -> pl.Categorical:
    """Keeps a file's spellings out of the categories that the whole process shares."""
    return pl.Categorical(pl.Categories.random())


def _reads_as_data(cells: Cells, columns: Sequence[Column], positions: Mapping[str, int]) -> bool:
    """Sorting a sheet can carry its header down, and the rows above must not pass for a title."""
    row = dict(enumerate(cells))
    telling = False
    for column in columns:
        if column.required and column.name in positions:
            text = row.get(positions[column.name], "").strip()
            if not text and not column.may_be_empty:
                return False
            if text and column.parser.reader:
                if not _is_readable(column, text):
                    return False
                telling = True
    return telling


def open_grid(source: Source | Path, wanted: Wanted) -> Grid:
    """Goes by content, since people rename files."""
    if isinstance(source, Path):
        source = Source.at(source)
    mark = source.start()
    if mark.startswith(OLD_OFFICE_MARK):
        remedy = N_("This workbook is in an old format or has a password. Save it as plain XLSX.")
        raise BadInput(Fault(source.name, remedy))
    if mark.startswith(ZIP_MARK):
        from panels.tables.workbook import Workbook

        return Workbook(source, wanted)
    text = mark.lstrip(BYTE_ORDER_MARKS).replace(b"\0", b"")  # UTF-16 has a zero in each letter
    in_lines = LINES_OPENING.match(text) is not None
    if in_lines or LIST_OPENING.match(text):
        return Records(source, wanted, in_lines=in_lines)
    return Delimited(source, wanted)
