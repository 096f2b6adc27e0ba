"""Which kind of table a file holds."""

from pathlib import Path

from panels.method.faults import BadInput, Fault
from panels.method.source import ZIP_MARK, Source
from panels.method.tables.columns import Wanted
from panels.method.tables.delimited import Delimited
from panels.method.tables.grid import Grid
from panels.method.tables.records import OPENING, Records
from panels.method.vocabulary import N_

OLD_OFFICE_MARK = b"\xd0\xcf\x11\xe0"
MARK_BYTES = 100


def open_grid(source: Source | Path, wanted: Wanted) -> Grid:
    """Goes by content, since people rename files."""
    if isinstance(source, Path):
        source = Source.at(source)
    with source.open() as stream:
        mark = stream.read(MARK_BYTES)
    if mark.startswith(OLD_OFFICE_MARK):
        remedy = N_("This workbook is in an old format or has a password. Save it as plain XLSX.")
        raise BadInput(Fault(source.name, remedy))
    if mark.startswith(ZIP_MARK):
        from panels.method.tables.workbook import Workbook

        return Workbook(source, wanted)
    return Records(source) if OPENING.match(mark) else Delimited(source, wanted)
