"""A table as gzipped JSON lines, in a form that SQLite and PostgreSQL both take back."""

import json
import zlib
from base64 import b64encode
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from itertools import chain, pairwise
from typing import IO, Any

import msgspec
from django.db import connection, connections
from django.db.models import (
    BooleanField,
    CharField,
    DateField,
    DateTimeField,
    Field,
    FloatField,
    ForeignKey,
    IntegerField,
    JSONField,
    Model,
    TextField,
    UUIDField,
)

from panels.core.database.bulk import write_rows
from panels.tables.batches import batched

BATCH = 500
PACKED_BYTES = 2**17
GZIP = 31

Reader = Callable[[Any], Any]


def dump(model: type[Model], names: Sequence[str]) -> Iterator[bytes]:
    fields = {field.name: field for field in model._meta.concrete_fields}
    floats = any(isinstance(field, FloatField) for field in fields.values())
    times = [place for place, name in enumerate(names) if isinstance(fields[name], DateTimeField)]
    rows = model._base_manager.order_by("pk").values_list(*names).iterator(BATCH)
    packer = zlib.compressobj(level=1, wbits=GZIP)
    batches = (_encode(_spelt(batch, times), floats) for batch in batched(rows, BATCH))
    yield from _meanwhile(packer.compress, batches)
    yield packer.flush()


def load(model: type[Model], names: Sequence[str], content: IO[bytes], *, bare: bool) -> None:
    """A `bare` table is one that `indexes.set_aside` has emptied."""
    by_name = {field.name: field for field in model._meta.concrete_fields}
    fields = [by_name[name] for name in names]
    readers = [(place, read) for place, field in enumerate(fields) if (read := _reader(field))]
    with connection.cursor() as cursor:
        # A migration may have put first rows here, which the backup holds too.
        cursor.execute(f'DELETE FROM "{model._meta.db_table}"')  # noqa: S608
    batches = (_decode(lines, readers) for lines in _unpack(content))
    write_rows(model, fields, chain.from_iterable(batches), frozen=bare)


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


def _meanwhile(work: Callable[[bytes], bytes], chunks: Iterable[bytes]) -> Iterator[bytes]:
    """Like `map`, a step ahead in another thread. zlib leaves Python free while it works."""
    with ThreadPoolExecutor(1) as thread:
        begun = (thread.submit(work, chunk) for chunk in chunks)
        for one, _next in pairwise(chain(begun, [None])):
            if one:
                yield one.result()


def _unpack(content: IO[bytes]) -> Iterator[bytes]:
    """Many whole lines at a time."""
    unpacker, rest = zlib.decompressobj(GZIP), b""
    for chunk in _meanwhile(unpacker.decompress, iter(partial(content.read, PACKED_BYTES), b"")):
        lines, _newline, rest = (rest + chunk).rpartition(b"\n")
        yield lines
    if not unpacker.eof or unpacker.unused_data:
        raise OSError("A table is not one whole gzip stream.")
    yield rest


def _spelt(rows: Sequence[Any], times: Sequence[int]) -> list[Any]:
    """The format spells a time as `str` does, and msgspec would spell it otherwise."""
    columns: list[Any] = list(zip(*rows, strict=True))
    for place in times:
        columns[place] = [time and str(time) for time in columns[place]]
    return list(zip(*columns, strict=True))


def _encode(rows: Sequence[Any], floats: bool) -> bytes:
    """msgspec is much faster, but writes an infinity as null and refuses half a surrogate pair."""
    if not floats:
        with suppress(UnicodeEncodeError):
            return msgspec.json.Encoder().encode_lines(rows)
    encode = json.JSONEncoder(default=_as_text, separators=(",", ":")).encode
    return "".join(f"{encode(row)}\n" for row in rows).encode()


def _decode(lines: bytes, readers: Sequence[tuple[int, Reader]]) -> list[list[Any]]:
    try:
        rows = msgspec.json.Decoder().decode_lines(lines)
    except msgspec.DecodeError:
        rows = [json.loads(line) for line in lines.splitlines()]
    for place, read in readers:
        for row in rows:
            row[place] = read(row[place])
    return rows


def _as_text(value: Any) -> str:
    """As the field's `to_python` reads it. Django's own encoder would drop microseconds."""
    return b64encode(value).decode() if isinstance(value, bytes | memoryview) else str(value)


def _reader(field: "Field[Any, Any]") -> Reader | None:
    """None where the database takes the value as JSON gives it."""
    database = connections["default"]
    if isinstance(field, ForeignKey):
        return _reader(field.target_field)
    if isinstance(field, CharField | TextField | IntegerField | BooleanField):
        return None
    if isinstance(field, DateField | UUIDField) and database.vendor != "sqlite":
        return None
    if isinstance(field, JSONField):
        encode, nullable = json.JSONEncoder().encode, field.null
        # In a field that is never null, None is JSON's null.
        return lambda value: None if nullable and value is None else encode(value)
    return lambda value: field.get_db_prep_save(field.to_python(value), database)
