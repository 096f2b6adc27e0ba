"""Writing and reading many rows at the database's own speed. Guards and constraints still apply."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from io import BytesIO
from operator import itemgetter
from typing import Any

import polars as pl
from django.db import connection
from django.db.models import F, Field, Lookup, Model, QuerySet

from panels.core.database.checksums import FirstValues

BATCH = 20_000


class Among(Lookup[Any]):
    """IN with the whole list as one parameter, which is several times faster to build."""

    prepare_rhs = False

    def as_sql(self, compiler: Any, connection: Any) -> tuple[str, Any]:
        column, params = self.process_lhs(compiler, connection)
        if connection.vendor == "sqlite":
            return f"{column} IN (SELECT value FROM json_each(%s))", [*params, json.dumps(self.rhs)]  # noqa: S608
        return f"{column} = ANY(%s)", [*params, self.rhs]


def insert_rows(model: type[Model], names: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """Values must be as the database takes them. Fields not named get their default."""
    fields: dict[str, Field[Any, Any]] = {
        field.name: field
        for field in model._meta.concrete_fields
        if field != model._meta.auto_field or field.name in names
    }
    named = [fields.pop(name) for name in names]
    derived = [field for field in fields.values() if isinstance(field, FirstValues)]
    for field in derived:
        del fields[field.name]
    defaults = [
        field.get_db_prep_save(field.get_default(), connection) for field in fields.values()
    ]
    in_order = [*named, *fields.values(), *derived]
    whole_rows = _with_derived(
        derived, [field.name for field in in_order], ([*row, *defaults] for row in rows)
    )
    write_rows(model, in_order, whole_rows)


def write_rows(
    model: type[Model],
    fields: Sequence["Field[Any, Any]"],
    rows: Iterable[Sequence[Any]],
    *,
    frozen: bool = False,
) -> None:
    """Rows as they are. PostgreSQL takes them `frozen` into a table that was just truncated."""
    columns = [f'"{field.column}"' for field in fields]
    target = f'"{model._meta.db_table}" ({", ".join(columns)})'
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            places = ", ".join(["%s"] * len(columns))
            insert = f"INSERT INTO {target} VALUES ({places})"  # noqa: S608
            cursor.executemany(insert, rows)  # type: ignore[arg-type]  # any iterable will do
            return
        statement = f"COPY {target} FROM STDIN (FREEZE {frozen})"
        with connection.wrap_database_errors, cursor.copy(statement) as copy:
            for row in rows:
                copy.write_row(row)


def select_frame(records: QuerySet[Any], columns: Mapping[str, str]) -> pl.DataFrame:
    """Fields as text columns, under the given names. An empty text is null."""
    schema = dict.fromkeys(columns, pl.String)
    if connection.vendor == "sqlite":
        frames = [
            pl.DataFrame([row[1:] for row in rows], schema, orient="row", strict=False)
            for rows in row_batches(records, BATCH, "pk", *columns.values())
        ]
        frame = pl.concat([pl.DataFrame(schema=schema), *frames])
    else:
        query = records.order_by().values_list(*columns.values()).query
        # A filter that can match nothing must still give a statement.
        statement = query.get_compiler(connection=connection, elide_empty=False).as_sql()
        sql = connection.ops.compose_sql(*statement)  # type: ignore[attr-defined]
        with connection.cursor() as cursor, connection.wrap_database_errors, BytesIO() as text:
            with cursor.copy(f"COPY ({sql}) TO STDOUT (FORMAT csv, HEADER)") as copy:
                text.writelines(copy)
            frame = pl.read_csv(text.getvalue(), infer_schema=False, new_columns=list(columns))
    return frame.select(pl.all().replace("", None))


def _with_derived(
    fields: Sequence[FirstValues], columns: list[str], rows: Iterable[list[Any]]
) -> Iterator[list[Any]]:
    derived = [(field.of, itemgetter(*map(columns.index, field.covers))) for field in fields]
    for row in rows:
        for compute, covered in derived:
            row.append(compute(covered(row)))
        yield row


def fill_checksums(model: Any) -> None:
    """For the migration that adds a model's `checksum`: what is stored then is taken as true."""
    field, key = model._meta.get_field("checksum"), model._meta.pk.column
    statement = f'UPDATE "{model._meta.db_table}" SET checksum = %s WHERE "{key}" = %s'  # noqa: S608
    with connection.cursor() as cursor:
        for batch in row_batches(model._base_manager.all(), 5_000, "pk", *field.covers):
            cursor.executemany(statement, [(field.of(values), pk) for pk, *values in batch])


def row_batches(
    records: QuerySet[Any], size: int, key: str, *fields: str
) -> Iterator[list[tuple[Any, ...]]]:
    """Rows that start with `key`, in its order. It must be unique; "-key" goes downwards.

    Each batch is a short read of its own, since on SQLite an open one holds up every commit.
    """
    name = key.removeprefix("-")
    beyond = f"{name}__gt" if name == key else f"{name}__lt"
    rest = rows = records.order_by(key).values_list(name, *fields)
    while batch := list(rest[:size]):
        yield batch
        rest = rows.filter(**{beyond: batch[-1][0]})


def key_batches(records: QuerySet[Any], size: int, key: str = "pk") -> Iterator[list[Any]]:
    return ([value for (value,) in batch] for batch in row_batches(records, size, key))


def look_up(rows: QuerySet[Any, Any], field: str, values: pl.Series) -> Iterator[Any]:
    """The rows whose `field` has one of the values, read in batches."""
    wanted = values.drop_nulls().unique().sort()
    if wanted.dtype == pl.String:
        wanted = wanted.filter(~wanted.str.contains("\0", literal=True))
    for start in range(0, len(wanted), BATCH):
        yield from rows.filter(Among(F(field), wanted.slice(start, BATCH).to_list()))
