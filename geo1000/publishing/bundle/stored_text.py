"""Many records as lines of text, made in polars from the database's own spelling of each value."""

from io import BytesIO
from typing import Any

import polars as pl
from django.db.models import QuerySet, TextField
from django.db.models.functions import Cast

from panels.core.database.bulk import select_frame


def text_frame(records: QuerySet[Any], names: list[str]) -> pl.DataFrame:
    """In the order of the first field, which is a whole number. An empty text is null."""
    as_text: dict[str, Any] = {name: Cast(name, TextField()) for name in names}
    rows = select_frame(records, as_text)
    order = rows[names[0]].cast(pl.Int64)
    return rows if order.is_sorted() else rows[order.arg_sort()]


def iso_time(stored: pl.Expr) -> pl.Expr:
    """With microseconds. Both databases give UTC, and PostgreSQL drops a fraction's last zeros."""
    fraction = stored.str.strip_suffix("+00").str.slice(20).str.pad_end(6, "0")
    return pl.format("{}T{}.{}+00:00", stored.str.head(10), stored.str.slice(11, 8), fraction)


def as_bytes(lines: pl.DataFrame, ending: str) -> bytes:
    content = BytesIO()
    lines.write_csv(content, include_header=False, quote_style="never", line_terminator=ending)
    return content.getvalue()
