"""Which kind of table a file holds."""

from pathlib import Path

from panels.tables.columns import Wanted
from panels.tables.delimited import Delimited
from panels.tables.faults import N_, BadInput, Fault
from panels.tables.grid import Grid
from panels.tables.records import LINES_OPENING, LIST_OPENING, Records
from panels.tables.source import ZIP_MARK, Source

OLD_OFFICE_MARK = b"\xd0\xcf\x11\xe0"
BYTE_ORDER_MARKS = b"\xef\xbb\xbf\xfe\xff"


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
