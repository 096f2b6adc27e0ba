"""A column of long texts, which waits on disk so that a large table fits in memory."""

import weakref
from collections.abc import Iterator
from io import BytesIO
from tempfile import SpooledTemporaryFile

import polars as pl

from panels.tables.columns import ROW
from panels.tables.limits import MB

KEPT_IN_MEMORY = 16 * MB


class Aside:
    """In its place the rows get the column `mark`, which says whether the cell is filled."""

    def __init__(self, name: str) -> None:
        self.name, self.mark = name, f"has_{name}"
        # It has no name, so not even a crash leaves text where an erasure would miss it.
        self._file = SpooledTemporaryFile(KEPT_IN_MEMORY)  # noqa: SIM115
        self.close = weakref.finalize(self, self._file.close)
        self._pieces: list[tuple[int, int, int]] = []  # the last row, the place and the size

    def take(self, rows: pl.DataFrame) -> pl.DataFrame:
        """The next rows of the table, without the column."""
        if rows.height:
            piece = BytesIO()
            rows.select(ROW, self.name).write_ipc_stream(piece)
            self._pieces.append((rows[ROW][-1], self._file.tell(), self._write(piece.getvalue())))
        filled = pl.col(self.name).is_not_null().alias(self.mark)
        return rows.with_columns(filled).drop(self.name)

    def _write(self, piece: bytes) -> int:
        try:
            self._file.write(piece)
            self._file.flush()
        except OSError:  # Give a full disk its room back, or not even the failure can be recorded.
            self.close()
            raise
        return len(piece)

    def rejoined(self, rows: pl.DataFrame) -> Iterator[pl.DataFrame]:
        """Any of the table's rows with the column, a piece at a time and in the file's order."""
        if not rows[ROW].is_sorted():
            rows = rows.sort(ROW)
        lasts = pl.Series([last for last, _place, _size in self._pieces], dtype=rows[ROW].dtype)
        start = 0
        for end, (_last, place, size) in zip(
            rows[ROW].search_sorted(lasts, "right"), self._pieces, strict=True
        ):
            if end > start:
                self._file.seek(place)
                piece, some = pl.read_ipc_stream(self._file.read(size)), rows[start:end]
                yield some.with_columns(piece[self.name][piece[ROW].search_sorted(some[ROW])])
            start = end
