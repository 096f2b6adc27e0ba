"""What a person needs to see to map a file's columns and values."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from panels.tables.columns import ROW, Column, Wanted
from panels.tables.faults import BadInput
from panels.tables.reading import open_grid
from panels.tables.source import Source

PREVIEW_ROWS = 10
MOST_DISTINCT = 300


@dataclass(frozen=True)
class Preview:
    headers: list[str]
    rows: list[list[str]]  # the first few
    count: int
    mapping: dict[str, str]  # the header that each declared column would be read from
    distinct: dict[str, list[str]]  # by header, for the columns with few enough values to map
    sheet: str | None = None  # of a workbook, the one that was read
    sheets: Sequence[str] = ()  # and all that hold anything


def preview_table(source: Source | Path, columns: Sequence[Column] = ()) -> Preview:
    wanted = Wanted(columns, {})
    grid = open_grid(source, wanted)
    named = {str(at): at for at, header in enumerate(grid.header) if header}
    seen: dict[str, dict[str, None]] = {name: {} for name in named}
    rows: list[list[str]] = []
    count = 0
    for frame in grid.frames(named):
        count += frame.height
        rows += map(list, frame.drop(ROW).head(PREVIEW_ROWS - len(rows)).fill_null("").rows())
        for name in list(seen):
            found = frame[name].drop_nulls().str.strip_chars().unique(maintain_order=True)
            seen[name] |= dict.fromkeys(filter(None, found.head(MOST_DISTINCT + 2)))
            if len(seen[name]) > MOST_DISTINCT:
                del seen[name]
    if grid.faults:
        raise BadInput(grid.faults)
    return Preview(
        headers=[grid.header[at] for at in named.values()],
        rows=rows,
        count=count,
        mapping={name: grid.header[at[0]] for name, at in wanted.candidates(grid.header).items()},
        distinct={grid.header[named[name]]: list(found) for name, found in seen.items()},
        sheet=grid.sheet,
        sheets=grid.sheets,
    )
