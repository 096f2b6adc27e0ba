"""The one reader of tables: CSV, TSV and XLSX, as people save them."""

from panels.method.source import Source
from panels.method.tables.columns import ROW, Column
from panels.method.tables.preview import Preview, preview_table
from panels.method.tables.reading import Table, check_table, read_table

__all__ = [
    "ROW",
    "Column",
    "Preview",
    "Source",
    "Table",
    "check_table",
    "preview_table",
    "read_table",
]
