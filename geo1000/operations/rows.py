"""A table as gzipped JSON lines, in a form that SQLite and PostgreSQL both take back."""

import gzip
import json
import zlib
from base64 import b64encode
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import IO, Any

from django.db import connection, connections
from django.db.models import CharField, Field, IntegerField, JSONField, Model, TextField

from panels.core.database.bulk import insert_rows
from panels.tables.batches import batched

BATCH = 500
GZIP = 31


def dump(model: type[Model], names: Sequence[str]) -> Iterator[bytes]:
    encode = json.JSONEncoder(default=_as_text, separators=(",", ":")).encode
    packer = zlib.compressobj(level=1, wbits=GZIP)
    for row in model._base_manager.order_by("pk").values_list(*names).iterator(BATCH):
        yield packer.compress(f"{encode(row)}\n".encode())
    yield packer.flush()


def load(model: type[Model], names: Sequence[str], content: IO[bytes]) -> None:
    fields = {field.name: field for field in model._meta.concrete_fields}
    readers = [_reader(fields[name]) for name in names]
    with connection.cursor() as cursor:
        # A migration may have put first rows here, which the backup holds too.
        cursor.execute(f'DELETE FROM "{model._meta.db_table}"')  # noqa: S608
    with gzip.open(content) as lines:
        rows = (
            [read(value) for read, value in zip(readers, json.loads(line), strict=True)]
            for line in lines
        )
        for batch in batched(rows, BATCH):
            insert_rows(model, names, batch)


def last_id(model: type[Model]) -> int | None:
    """The highest id ever given. A deleted record's id, with its history, must not be reused."""
    if model._meta.auto_field is None:
        return None
    table, column = model._meta.db_table, model._meta.auto_field.column
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            cursor.execute("SELECT max(seq) FROM sqlite_sequence WHERE name = %s", [table])
        else:
            sql = "SELECT pg_sequence_last_value(pg_get_serial_sequence(%s, %s))"
            cursor.execute(sql, [table, column])
        last: int | None = cursor.fetchone()[0]
    return last


def continue_after(model: type[Model], last: int) -> None:
    table, column = model._meta.db_table, model._meta.pk.column
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            cursor.execute("DELETE FROM sqlite_sequence WHERE name = %s", [table])
            cursor.execute("INSERT INTO sqlite_sequence VALUES (%s, %s)", [table, last])
        else:
            cursor.execute(
                "SELECT setval(pg_get_serial_sequence(%s, %s), %s)", [table, column, last]
            )


def _as_text(value: Any) -> str:
    """As the field's `to_python` reads it. Django's own encoder would drop microseconds."""
    return b64encode(value).decode() if isinstance(value, bytes | memoryview) else str(value)


def _reader(field: "Field[Any, Any]") -> Callable[[Any], Any]:
    database = connections["default"]
    if isinstance(field, CharField | TextField | IntegerField):
        return lambda value: value
    if isinstance(field, JSONField) and not field.null:
        # Here None is JSON's null, and not the database's.
        return partial(field.get_db_prep_value, connection=database)
    return lambda value: field.get_db_prep_save(field.to_python(value), database)
