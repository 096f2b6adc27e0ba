"""What a caller expects of a table, and where in a file that is found."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from statistics import mode

from panels.tables.faults import N_, Fault, Phrase, hinted, nearest, quoted
from panels.tables.parsers import LABEL, TEXT, Parser
from panels.tables.spelling import key

ROW = "row"  # as a spreadsheet numbers it: from 1, with titles and empty rows
LONGEST_HEADER = 500
HEADERS_SHOWN = 15
MISSPELT = 0.9  # one letter out in six

Cells = Sequence[str]
HeaderMapping = Mapping[str, str | None]

_header_key = lru_cache(maxsize=512)(key)


@dataclass(frozen=True)
class Column:
    name: str
    parser: Parser = LABEL
    required: bool = False  # the header must be there, and every cell filled
    may_be_empty: bool = False  # lets the cells of a required column be empty
    aliases: tuple[str, ...] = ()  # other headers, the most telling first
    default: str | float | None = None
    unique: bool = False


@dataclass(frozen=True)
class Wanted:
    """Columns, with the headers a person chose for them. `None` leaves a column out."""

    columns: Sequence[Column]
    mapping: HeaderMapping

    def candidates(self, header: Cells) -> dict[str, list[int]]:
        """For each column that is there, the positions that bear its best name."""
        keys = [_header_key(cell[:LONGEST_HEADER]) for cell in header]
        found = {}
        for column in self.columns:
            if chosen := self.mapping.get(column.name):
                exact = [at for at, cell in enumerate(header) if cell.strip() == chosen]
                options = [exact, _positions(keys, chosen)]
            elif column.name in self.mapping:
                continue
            else:
                options = [_positions(keys, name) for name in (column.name, *column.aliases)]
            if best := next(filter(None, options), None):
                found[column.name] = best
        return found

    def fit(self, header: Cells) -> int:
        """How many columns a row names, or 0 if it lacks a needed one."""
        found = self.candidates(header)
        return 0 if self._missing(found) else len(found)

    def faults(self, file: str, row: int, header: Cells) -> list[Fault]:
        found = self.candidates(header)
        spare = _spare(header, found)
        absent = Phrase(
            N_("This column is missing. The header has: %(headers)s."),
            headers=", ".join(quoted(cell) for cell in header[:HEADERS_SHOWN] if cell),
        )
        faults = [
            Fault(file, hinted(absent, (hint := nearest(name, spare)) and quoted(hint)), row, name)
            for name in self._missing(found)
        ]
        twice = N_("More than one column has this name. Rename or remove the others.")
        faults += [Fault(file, twice, row, name) for name, at in found.items() if len(at) > 1]
        return faults

    def near_misses(self, file: str, row: int, header: Cells) -> list[Fault]:
        """Passing over "pannel" as an extra column would quietly put every row in one panel."""
        found = self.candidates(header)
        absent = {
            key(column.name): column.name
            for column in self.columns
            if column.name not in {*found, *self.mapping} and column.parser is not TEXT
        }
        remedy = N_("If this is the column %(name)s, spell it so. If not, give it another name.")
        return [
            Fault(file, Phrase(remedy, name=absent[name]), row, cell)
            for cell in _spare(header, found)
            if (name := nearest(_header_key(cell[:LONGEST_HEADER]), absent, MISSPELT))
        ]

    def _missing(self, found: Mapping[str, object]) -> list[str]:
        return [
            self.mapping.get(column.name) or column.name
            for column in self.columns
            if (column.required or self.mapping.get(column.name)) and column.name not in found
        ]


def _spare(header: Cells, found: Mapping[str, list[int]]) -> list[str]:
    taken = {at for places in found.values() for at in places}
    return [cell for at, cell in enumerate(header) if at not in taken]


def _positions(keys: list[str], name: str) -> list[int]:
    wanted = _header_key(name)
    return [at for at, found in enumerate(keys) if found == wanted]


def filled(cells: Iterable[str]) -> int:
    return sum(1 for cell in cells if cell.strip())


def find_header(top: Sequence[Cells], wanted: Wanted) -> tuple[int, int]:
    """How well the best of a file's first rows fits as the header, and its index.

    Where no row names the columns, it is the first that is about as full as the fullest.
    """
    fits = [(wanted.fit(cells), filled(cells)) for cells in top]
    best = max(fits, default=(0, 0))
    if best[0]:
        return best[0], fits.index(best)
    width = mode([len(cells) for cells in top if filled(cells) > best[1] / 2] or [0])
    full = (
        at for at, cells in enumerate(top) if filled(cells) > best[1] / 2 and len(cells) >= width
    )
    return 0, next(full, 0)
