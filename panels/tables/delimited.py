"""CSV and TSV, read a block at a time.

Python's csv module decides what a file means. polars is many times faster, but pads short rows
and skips over stray quotes, so it is given only blocks that are shown to be regular. The
card's targets in docs/performance.md need it: csv alone would take longer over a study of a million
observations than they allow for the whole card.
"""

import csv
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import chain, islice
from typing import Any, TypeVar

import numpy as np
import polars as pl
from numpy.typing import NDArray

from panels.tables import limits
from panels.tables.columns import ROW, Cells, Wanted, find_header
from panels.tables.faults import N_, BadInput, Fault, Phrase
from panels.tables.grid import Grid
from panels.tables.source import BLOCK_BYTES, NOT_TEXT, Source

SEPARATORS = ",;\t|"
BAD_QUOTES = N_(
    "A quotation mark is not closed, or text follows it. Put the whole cell in quotation marks"
    " and double those inside it. The rows after this one were not read."
)

T = TypeVar("T")

csv.field_size_limit(max(csv.field_size_limit(), limits.ROW_BYTES))
CACHED_BYTES = 1 << 17  # a pass is three times faster on parts that fit the processor's cache
QUOTE, LF, CR = b'"\n\r'


class Delimited(Grid):
    def __init__(self, source: Source, wanted: Wanted) -> None:
        self._blocks = source.utf8_blocks()
        first = next(self._blocks, b"")
        lines = first.splitlines(keepends=True)
        tops = {separator: _top(lines, separator) for separator in SEPARATORS}
        found = {separator: find_header(top, wanted) for separator, top in tops.items()}
        self._separator = max(SEPARATORS, key=lambda s: (found[s][0], _evenness(tops[s])))
        top, index = tops[self._separator], found[self._separator][1]
        if not top and first.strip():
            raise BadInput(Fault(source.name, BAD_QUOTES, 1))
        super().__init__(source, top, index)
        limits.check_columns(source.name, len(self.header))
        self._named_width = max(at for at, name in enumerate(self.header, 1) if name)
        self._row = self.header_row
        reader = _reader(lines, self._separator, "replace")
        list(islice(reader, self.header_row))
        # Someone who types "a, b" in the header means no space to start a cell.
        self._spaced = len(self.header) > 1 and all(name[:1] == " " for name in top[index][1:])
        self._pending = first[sum(map(len, lines[: reader.line_num])) :]

    def _frames(self, positions: Mapping[str, int]) -> Iterator[pl.DataFrame]:
        for piece, regular in _ahead(self._pieces()):
            frame = self._quickly(piece, positions) if regular and not self._spaced else None
            if frame is None:
                if b'"' not in piece:  # then each line is a row, and too many need not be read
                    self.source.check_rows(self._row - self.header_row + piece.count(b"\n"))
                yield from self._batched(self._rows(self._lines([piece])), positions)
            else:
                yield frame
        rest = self._lines(chain([self._pending], self._blocks))
        yield from self._batched(self._rows(rest), positions)

    def _pieces(self) -> Iterator[tuple[bytes, bool]]:
        """Runs of whole rows and whether each is regular, for as long as rows can be told apart."""
        while len(self._pending) <= limits.ROW_BYTES:
            shape = measure(self._pending, ord(self._separator), len(self.header))
            if shape is None:
                return
            end, regular = shape
            if len(self._pending) - end > BLOCK_BYTES:  # measuring takes many times a row's size
                return
            piece = self._pending[:end]
            block = next(self._blocks, None)
            self._pending = self._pending[end:] + (block or b"")
            yield piece, regular
            if block is None:
                return

    def _quickly(self, block: bytes, positions: Mapping[str, int]) -> pl.DataFrame | None:
        schema = {str(at): pl.String for at in range(len(self.header))}
        cells = {name: pl.col(str(at)) for name, at in positions.items()}
        # With a line before it, no text is taken for a compression or byte-order mark.
        block = self._separator.join(schema).encode() + b"\n" + block
        scan = pl.scan_csv(block, separator=self._separator, schema=schema)
        try:
            rows = scan.select(
                **{name: pl.when(c != "").then(c) for name, c in cells.items()}
            ).collect()
        except pl.exceptions.PolarsError:
            return None
        if _has_blank_row(rows):
            return None
        numbered = rows.with_row_index(ROW, self._row + 1)
        self._row += rows.height
        self.source.check_rows(self._row - self.header_row)
        return numbered

    def _lines(self, blocks: Iterable[bytes]) -> Iterator[bytes]:
        last, row, size = b"", self._row, 0
        for block in blocks:
            *lines, last = (last + block).splitlines(keepends=True) or [b""]
            yield from lines
            row, size = self._row, len(block) + (size if row == self._row else 0)
            if size > limits.ROW_BYTES:
                raise BadInput([*self.faults, Fault(self.file, limits.LONG_ROW, self._row + 1)])
        if last:
            yield last

    def _rows(self, lines: Iterable[bytes]) -> Iterator[tuple[int, Cells]]:
        try:
            for cells in _reader(lines, self._separator, spaced=self._spaced):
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


def _ahead(items: Iterator[T]) -> Iterator[T]:
    """Prepares each item on another core while the one before it is used."""
    with ThreadPoolExecutor(1) as pool:
        coming = pool.submit(next, items, None)
        while (item := coming.result()) is not None:
            coming = pool.submit(next, items, None)
            yield item


def _top(lines: list[bytes], separator: str) -> list[Cells]:
    """The first rows, as far as this separator makes sense of them."""
    top: list[Cells] = []
    with suppress(csv.Error):
        for cells in islice(_reader(lines, separator, "replace"), limits.TITLE_ROWS + 1):
            top.append(cells[: limits.COLUMNS + 1])  # noqa: PERF401
    return top


def _reader(
    lines: Iterable[bytes], separator: str, errors: str = "strict", *, spaced: bool = False
) -> Any:
    texts = (line.decode(errors=errors) for line in lines)
    return csv.reader(texts, delimiter=separator, strict=True, skipinitialspace=spaced)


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


def measure(block: bytes, separator: int, width: int) -> tuple[int, bool] | None:
    """Where the block's last whole row ends, and whether each row has `width` short cells.

    `None` if a quote or carriage return stands where counting quotes cannot tell the rows apart.
    """
    data = np.frombuffer(block, np.uint8)
    marks = _marks(data, separator)
    kinds = data.take(marks)
    if b'"' in block:
        is_quote = kinds == QUOTE
        quotes = marks.compress(is_quote)
        # At either end of the block, clipping gives the quote itself, which passes.
        before = data.take(quotes[::2] - 1, mode="clip")
        after = data.take(quotes[1::2] + 1, mode="clip")
        if (before.tobytes() + after.tobytes()).translate(None, bytes([separator, QUOTE, LF, CR])):
            return None
        outside = np.flatnonzero(~(np.logical_xor.accumulate(is_quote) | is_quote))
        marks, kinds = marks.take(outside), kinds.take(outside)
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


def _marks(data: NDArray[np.uint8], separator: int) -> NDArray[np.intp]:
    """The positions of separators, quotes and line ends."""
    found = []
    for start in range(0, len(data) + 1, CACHED_BYTES):
        part = data[start : start + CACHED_BYTES]
        found.append(start + np.flatnonzero((part == separator) | (part == QUOTE) | (part <= CR)))
    return np.concatenate(found)
