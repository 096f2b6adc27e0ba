"""A model's records as a CSV file."""

import json
from collections.abc import Iterator, Sequence
from typing import Any

import polars as pl
from django.db import models
from django.db.models import F, QuerySet

from geo1000.publishing.bundle.stored_text import as_bytes, iso_time, text_frame
from panels.core.database.bulk import Among, select_frame
from panels.tables import formulas
from panels.tables.batches import batched
from panels.tables.writing import BATCH_ROWS, csv_cell, write_table

BATCH = 500
SHORT_ROWS, LONG_ROWS = 40_000, 4_000
EMPTY = '""'
TEXTS = (models.CharField, models.TextField)
SPELT_IN_POLARS = (
    *TEXTS,
    *(models.IntegerField, models.BooleanField, models.DateTimeField),
    *(models.UUIDField, models.JSONField),
)


def records_csv(records: QuerySet[Any], columns: list[str]) -> Iterator[bytes]:
    """What `write_table` makes of `record_rows`, several times faster where they are many."""
    meta = records.model._meta
    fields = {name: _stored(meta.get_field(name)) for name in columns}
    if (
        columns[0] == meta.pk.name
        and isinstance(fields[columns[0]], models.IntegerField)
        and all(isinstance(field, SPELT_IN_POLARS) for field in fields.values())
        and records[BATCH_ROWS - 1 :].exists()  # so many always get the column GUARDED
    ):
        return _many(records, fields)
    return write_table("csv", columns, record_rows(records, columns))


def record_rows(records: QuerySet[Any], columns: list[str]) -> Iterator[Sequence[Any]]:
    """In short reads, since on SQLite an open one holds up every commit."""
    everything = records.model._default_manager.order_by("pk")
    for keys in batched(records.order_by("pk").values_list("pk", flat=True), BATCH):
        for row in everything.filter(pk__in=keys).values_list(*columns):
            yield [_cell(value) for value in row]


def _cell(value: Any) -> Any:
    return json.dumps(value, ensure_ascii=False) if isinstance(value, dict | list) else value


def _stored(field: Any) -> Any:
    return _stored(field.target_field) if field.is_relation else field


def _many(records: QuerySet[Any], fields: dict[str, Any]) -> Iterator[bytes]:
    yield from write_table("csv", [*fields, formulas.GUARDED], ())
    everything = records.model._default_manager
    keys = select_frame(records, {"key": "pk"}).cast(pl.Int64).sort("key")
    is_long = any(isinstance(field, models.TextField) for field in fields.values())
    for batch in keys.iter_slices(LONG_ROWS if is_long else SHORT_ROWS):
        first, last = batch.item(0, 0), batch.item(-1, 0)
        chosen = everything.filter(pk__gte=first, pk__lte=last)
        if last - first >= batch.height:  # other records lie between them
            chosen = everything.filter(Among(F("pk"), batch["key"].to_list()))
        rows = text_frame(chosen, list(fields))
        cells = [_spelt(rows[name], field).alias(name) for name, field in fields.items()]
        yield as_bytes(rows.select(cells), f',"{formulas.YES}"\r\n')


def _spelt(stored: pl.Series, field: Any) -> pl.Expr:
    """As Python's csv module writes the field's value."""
    cell = pl.col(stored.name)
    if stored.null_count() == stored.len():
        pass
    elif isinstance(field, TEXTS):
        if stored.str.contains(f"^{formulas.FORMULA}").any():
            cell = formulas.with_guard(cell)
        cell = pl.format('"{}"', cell.str.replace_all('"', '""', literal=True))
    elif isinstance(field, models.BooleanField):
        cell = cell.replace_strict(["1", "true", "0", "false"], ["True", "True", "False", "False"])
    elif isinstance(field, models.DateTimeField):
        cell = pl.format('"{}"', iso_time(cell).str.replace(".000000", "", literal=True))
    elif isinstance(field, models.UUIDField):
        if not stored.str.contains("-", literal=True).any():  # as on SQLite
            cell = cell.str.replace(r"^(.{8})(.{4})(.{4})(.{4})", "$1-$2-$3-$4-")
    elif isinstance(field, models.JSONField):
        distinct = stored.drop_nulls().unique()
        cell = cell.replace_strict(distinct, [csv_cell(_cell(json.loads(t))) for t in distinct])
    return cell.fill_null(EMPTY)
