"""What a caller expects of a table, and where in a file that is found."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from panels.method.faults import Fault, Phrase, hinted, nearest, quoted
from panels.method.spelling import key
from panels.method.tables.parsers import LABEL, Parser
from panels.method.vocabulary import N_

ROW = "row"  # as a spreadsheet numbers it: from 1, with titles and empty rows
LONGEST_HEADER = 500
HEADERS_SHOWN = 15

Cells = Sequence[str]
HeaderMapping = Mapping[str, str | None]


@dataclass(frozen=True)
class Column:
    name: str
    parser: Parser = LABEL
    required: bool = False  # the header must be there, and every cell filled
    may_be_empty: bool = False  # lets the cells of a required column be empty
    aliases: tuple[str, ...] = ()  # other headers, the most telling first
    default: object = None
    unique: bool = False


@dataclass(frozen=True)
class Wanted:
    """Columns, with the headers a person chose for them. `None` leaves a column out."""

    columns: Sequence[Column]
    mapping: HeaderMapping

    def candidates(self, header: Cells) -> dict[str, list[int]]:
        """For each column that is there, the positions that bear its best name."""
        keys = [key(cell[:LONGEST_HEADER]) for cell in header]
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
        taken = {at for places in found.values() for at in places}
        spare = [cell for at, cell in enumerate(header) if at not in taken]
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

    def _missing(self, found: Mapping[str, object]) -> list[str]:
        return [
            self.mapping.get(column.name) or column.name
            for column in self.columns
            if (column.required or self.mapping.get(column.name)) and column.name not in found
        ]


def _positions(keys: list[str], name: str) -> list[int]:
    wanted = key(name)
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
    full = (at for at, (_, count) in enumerate(fits) if count > best[1] / 2)
    return 0, next(full, 0)
