"""The one reader of tables: CSV, TSV, JSON and workbooks, as people save them."""

from panels.method.source import Source
from panels.method.tables.columns import ROW, Column
from panels.method.tables.grid import SheetNeeded
from panels.method.tables.preview import Preview, preview_table
from panels.method.tables.reading import ColumnsMissing, Table, check_table, read_table

__all__ = [
    "ROW",
    "Column",
    "ColumnsMissing",
    "Preview",
    "SheetNeeded",
    "Source",
    "Table",
    "check_table",
    "preview_table",
    "read_table",
]
