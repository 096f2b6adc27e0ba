"""CSV and TSV, read a block at a time.

Python's csv module decides what a file means. polars is many times faster, but pads short rows
and skips over stray quotes, so it is given only blocks that are shown to be regular.
"""

import csv
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from itertools import chain, islice

import numpy as np
import polars as pl

from panels.method import limits
from panels.method.faults import BadInput, Fault, Phrase
from panels.method.source import NOT_TEXT, Source
from panels.method.tables.columns import ROW, Cells, Wanted, find_header
from panels.method.tables.grid import Grid
from panels.method.vocabulary import N_

SEPARATORS = ",;\t|"
QUOTE, LF, CR = b'"\n\r'
BAD_QUOTES = N_(
    "A quotation mark is not closed, or text follows it. Put the whole cell in quotation marks"
    " and double those inside it. The rows after this one were not read."
)

csv.field_size_limit(max(csv.field_size_limit(), limits.ROW_BYTES))


class Delimited(Grid):
    def __init__(self, source: Source, wanted: Wanted) -> None:
        self._blocks = source.utf8_blocks()
        first = next(self._blocks, b"")
        tops = {separator: _top(first, separator) for separator in SEPARATORS}
        found = {separator: find_header(top, wanted) for separator, top in tops.items()}
        self._separator = max(SEPARATORS, key=lambda s: (found[s][0], _evenness(tops[s])))
        top, index = tops[self._separator], found[self._separator][1]
        if not top and first.strip():
            raise BadInput(Fault(source.name, BAD_QUOTES, 1))
        super().__init__(source.name, top, index)
        limits.check_columns(source.name, len(self.header))
        self._named_width = max(at for at, name in enumerate(self.header, 1) if name)
        self._row = 0
        self._body = self._after_header(first)

    def _after_header(self, block: bytes) -> bytes:
        lines = iter(block.splitlines(keepends=True))
        list(islice(self._rows(lines), self.header_row))
        return b"".join(lines)

    def frames(self, positions: Mapping[str, int]) -> Iterator[pl.DataFrame]:
        pending = b""
        blocks = chain([self._body], self._blocks, [b"\n"])
        for block in blocks:
            pending += block
            shape = _measure(pending, ord(self._separator), len(self.header))
            if shape is None or len(pending) > limits.ROW_BYTES:
                break
            end, regular = shape
            whole, pending = pending[:end], pending[end:]
            frame = self._quickly(whole, positions) if regular else None
            if frame is None:
                yield from self._batched(self._rows(self._lines([whole])), positions)
            else:
                yield frame
        yield from self._batched(self._rows(self._lines(chain([pending], blocks))), positions)

    def _quickly(self, block: bytes, positions: Mapping[str, int]) -> pl.DataFrame | None:
        schema = {str(at): pl.String for at in range(len(self.header))}
        scan = pl.scan_csv(block, has_header=False, separator=self._separator, schema=schema)
        cells = {name: pl.col(str(at)) for name, at in positions.items()}
        try:
            frame = scan.select(**{name: pl.when(c != "").then(c) for name, c in cells.items()})
            rows = frame.collect()
        except pl.exceptions.PolarsError:
            return None
        if _has_blank_row(rows):
            return None
        numbered = rows.with_row_index(ROW, self._row + 1)
        self._row += rows.height
        limits.check_rows(self.file, self._row - self.header_row)
        return numbered

    def _lines(self, blocks: Iterable[bytes]) -> Iterator[bytes]:
        last = b""
        for block in blocks:
            *lines, last = (last + block).splitlines(keepends=True) or [b""]
            yield from lines
            if len(last) > limits.ROW_BYTES:
                raise BadInput([*self.faults, Fault(self.file, limits.LONG_CELL, self._row + 1)])
        if last:
            yield last

    def _rows(self, lines: Iterable[bytes]) -> Iterator[tuple[int, Cells]]:
        try:
            for cells in csv.reader(
                map(bytes.decode, lines), delimiter=self._separator, strict=True
            ):
                self._row += 1
                yield self._row, cells
        except csv.Error:
            self._refuse(self._row + 1, BAD_QUOTES)
        except UnicodeDecodeError:
            raise BadInput(Fault(self.file, NOT_TEXT, self._row + 1)) from None

    def _flaw(self, cells: Cells) -> str | None:
        if self._named_width <= len(cells) <= len(self.header):
            return super()._flaw(cells)
        remedy = N_(
            "The header has %(expected)s cells and this row has %(found)s. Give each column one"
            " cell, and put a cell in quotation marks if it holds %(separator)s or a line break."
        )
        return Phrase(
            remedy, expected=len(self.header), found=len(cells), separator=repr(self._separator)
        )


def _top(block: bytes, separator: str) -> list[Cells]:
    """The first rows, as far as this separator makes sense of them."""
    lines = (line.decode(errors="replace") for line in block.splitlines(keepends=True))
    top: list[Cells] = []
    with suppress(csv.Error):
        for cells in islice(csv.reader(lines, delimiter=separator), limits.TITLE_ROWS + 1):
            top.append(cells[: limits.COLUMNS + 1])  # noqa: PERF401
    return top


def _evenness(top: list[Cells]) -> tuple[int, int]:
    """How many rows have the commonest number of cells, and that number."""
    widths = Counter(len(cells) for cells in top if len(cells) > 1)
    return max(((count, width) for width, count in widths.items()), default=(0, 0))


def _has_blank_row(rows: pl.DataFrame) -> bool:
    for name in rows.columns:
        rows = rows.filter(pl.col(name).fill_null("").str.strip_chars() == "")
        if rows.is_empty():
            return False
    return True


def _measure(block: bytes, separator: int, width: int) -> tuple[int, bool] | None:
    """Where the block's last whole row ends, and whether each row has `width` short cells.

    `None` if a quote or carriage return stands where counting quotes cannot tell the rows apart.
    """
    data = np.frombuffer(block, np.uint8)
    marks = np.flatnonzero((data == separator) | (data == QUOTE) | (data <= CR))
    kinds = data[marks]
    if b'"' in block:
        is_quote = kinds == QUOTE
        quotes = marks[is_quote]
        opening, closing = quotes[::2], quotes[1::2]
        before, after = data[opening[opening > 0] - 1], data[closing[closing < len(data) - 1] + 1]
        if not np.isin(np.concatenate([before, after]), [separator, QUOTE, LF, CR]).all():
            return None
        outside = ~np.logical_xor.accumulate(is_quote)
        marks, kinds = marks[outside], kinds[outside]
    returns = marks[kinds == CR]
    if (data[returns[returns < len(data) - 1] + 1] != LF).any():
        return None
    borders = (kinds == separator) | (kinds == LF)
    row_ends = np.flatnonzero(kinds[borders] == LF)
    if not len(row_ends):
        return 0, False
    ends = marks[kinds == LF]
    even = (np.diff(row_ends, prepend=-1) == width).all()
    short = np.diff(ends, prepend=-1).max() <= limits.CELL_CHARACTERS
    return int(ends[-1]) + 1, bool(even and short)
