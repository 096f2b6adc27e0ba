"""A file's cells as text, below its header."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence

import polars as pl

from panels.tables import limits
from panels.tables.columns import ROW, Cells
from panels.tables.faults import MOST_FAULTS, N_, BadInput, Fault
from panels.tables.formulas import GUARDED, unguarded
from panels.tables.source import Source

BATCH_ROWS = 10_000


class SheetNeeded(BadInput):
    """A person must say which sheet of a workbook to read."""

    def __init__(self, fault: Fault, sheets: list[str]) -> None:
        super().__init__(fault)
        self.sheets = sheets


class Grid(ABC):
    sheet: str | None = None
    sheets: Sequence[str] = ()

    def __init__(self, source: Source, top: Sequence[Cells], header_index: int) -> None:
        if not any(cell.strip() for cells in top for cell in cells):
            remedy = N_("This is empty. It needs a header row that names its columns.")
            raise BadInput(Fault(source.name, remedy))
        self.source, self.file = source, source.name
        self.titles = top[:header_index]
        self.header = [cell.strip() for cell in top[header_index]]
        self.header_row = header_index + 1
        self.faults: list[Fault] = []

    def frames(self, positions: Mapping[str, int]) -> Iterator[pl.DataFrame]:
        """The filled rows, in batches: `ROW` and the named cells, with null for an empty one."""
        if GUARDED not in self.header:
            return self._frames(positions)
        return map(unguarded, self._frames({**positions, GUARDED: self.header.index(GUARDED)}))

    @abstractmethod
    def _frames(self, positions: Mapping[str, int]) -> Iterator[pl.DataFrame]: ...

    def _batched(
        self, rows: Iterable[tuple[int, Cells]], positions: Mapping[str, int]
    ) -> Iterator[pl.DataFrame]:
        schema = {ROW: pl.UInt32, **dict.fromkeys(positions, pl.String)}
        batch = []
        for number, cells in rows:
            self.source.check_rows(number - self.header_row)
            if any(map(str.strip, cells)):
                if remedy := self._flaw(cells):
                    self._refuse(number, remedy)
                    continue
                batch.append([number, *(cells[at] or None for at in positions.values())])
            if len(batch) == BATCH_ROWS:
                yield pl.DataFrame(batch, schema, orient="row")
                batch = []
        yield pl.DataFrame(batch, schema, orient="row")

    def _flaw(self, cells: Cells) -> str | None:
        return limits.LONG_CELL if max(map(len, cells)) > limits.CELL_CHARACTERS else None

    def _refuse(self, row: int, remedy: str) -> None:
        self.faults.append(Fault(self.file, remedy, row))
        if len(self.faults) > MOST_FAULTS:
            raise BadInput(self.faults)
