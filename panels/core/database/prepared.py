"""Statements that are built once, for paths that run many times a second.

Django takes longer to build a small query, and PostgreSQL to plan it, than it takes to run.
It builds on Django's internals, so pyproject.toml lists who may import it. Others use the ORM.
"""

from collections.abc import Callable, Sequence
from functools import cache, wraps
from inspect import signature
from typing import Any, ParamSpec, TypeVar

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.models import Expression, Field, Model, QuerySet, Value
from django.db.models.query import get_related_populators
from django.http import Http404

from panels.tables.batches import batched

Arguments = ParamSpec("Arguments")
Row = TypeVar("Row")
ROWS_IN_AN_INSERT = 40


def prepared(build: Callable[Arguments, QuerySet[Any, Row]]) -> Callable[Arguments, list[Row]]:
    """Turn a function that builds a query into one that runs it, and gives records or tuples.

    `build` is called once, with a stand-in for each argument. So it may only compare fields with
    its arguments, and must read nothing that changes, such as the clock.
    """

    @cache
    def select() -> _Select:
        stand_ins = [_StandIn(place) for place in range(len(signature(build).parameters))]
        return _Select(build(*stand_ins))  # type: ignore[arg-type, call-arg]

    @wraps(build)
    def run(*values: Any) -> list[Row]:
        return select().run(values)

    return run  # type: ignore[return-value]


def one_or_404(rows: Sequence[Row]) -> Row:
    if not rows:
        raise Http404
    [row] = rows
    return row


def insert(*records: Model) -> None:
    """Add records of one model that keeps no history, and give them their ids."""
    database = connections[DEFAULT_DB_ALIAS]
    for batch in batched(records, ROWS_IN_AN_INSERT):
        sql, fields = _insertion(type(batch[0]), len(batch))
        values = [
            field.get_db_prep_save(field.pre_save(record, add=True), database)
            for record in batch
            for field in fields
        ]
        for record, (key,) in zip(batch, _execute(database, sql, values), strict=True):
            if record.pk is None:
                record.pk = key
            record._state.adding, record._state.db = False, DEFAULT_DB_ALIAS


def update(record: Model, **changes: Any) -> bool:
    """Change a record that keeps no history. False if it is no longer there."""
    database = connections[DEFAULT_DB_ALIAS]
    sql, fields = _updating(type(record), tuple(changes))
    vars(record).update(changes)
    values = [field.get_db_prep_save(getattr(record, field.attname), database) for field in fields]
    return bool(_execute(database, sql, values))


class _StandIn(Expression):
    def __init__(self, place: int) -> None:
        super().__init__(output_field=Field())
        self.place = place

    def as_sql(self, compiler: Any, connection: Any) -> tuple[str, Any]:
        return "%s", [self]


class _Select:
    """What Django works out each time it runs a query, kept."""

    def __init__(self, records: QuerySet[Any, Any]) -> None:
        self.query = records.query
        self.compiler: Any = self.query.get_compiler(DEFAULT_DB_ALIAS)
        self.sql, self.parameters = self.compiler.as_sql()
        columns = [column for column, _sql, _alias in self.compiler.select]
        self.converters = self.compiler.get_converters(columns)
        if self.query.default_cols:
            layout = self.compiler.klass_info
            self.own = {columns[place].target.attname: place for place in layout["select_fields"]}
            self.related = get_related_populators(layout, self.compiler.select, DEFAULT_DB_ALIAS)  # type: ignore[call-arg]

    def run(self, values: Sequence[Any]) -> list[Any]:
        database = connections[DEFAULT_DB_ALIAS]
        assert database.in_atomic_block or not self.query.select_for_update
        stored = [Value(value).output_field.get_db_prep_value(value, database) for value in values]
        bound = [stored[p.place] if isinstance(p, _StandIn) else p for p in self.parameters]
        try:
            rows = _execute(database, self.sql, bound)
        except OverflowError:
            return []  # SQLite's way to say that no record can have so large a number
        make = self._record if self.query.default_cols else tuple
        return [make(row) for row in self.compiler.apply_converters(rows, self.converters)]

    def _record(self, row: Sequence[Any]) -> Model:
        assert self.query.model
        own = [row[place] for place in self.own.values()]
        record = self.query.model.from_db(DEFAULT_DB_ALIAS, list(self.own), own)
        for related in self.related:
            related.populate(row, record)
        for name, place in self.compiler.annotation_col_map.items():
            setattr(record, name, row[place])
        return record


@cache
def _insertion(model: type[Model], count: int) -> tuple[str, list[Field[Any, Any]]]:
    table, key = _table_and_key(model)
    fields = [field for field in model._meta.concrete_fields if field != model._meta.auto_field]
    columns = ", ".join(f'"{field.column}"' for field in fields)
    rows = ", ".join([f"({', '.join(['%s'] * len(fields))})"] * count)
    return f"INSERT INTO {table} ({columns}) VALUES {rows} RETURNING {key}", fields  # noqa: S608


@cache
def _updating(model: type[Model], names: tuple[str, ...]) -> tuple[str, list[Field[Any, Any]]]:
    table, key = _table_and_key(model)
    by_name = {field.attname: field for field in model._meta.concrete_fields}
    fields = [by_name[name] for name in names]
    changes = ", ".join(f'"{field.column}" = %s' for field in fields)
    sql = f"UPDATE {table} SET {changes} WHERE {key} = %s RETURNING {key}"  # noqa: S608
    return sql, [*fields, model._meta.pk]


def _table_and_key(model: type[Model]) -> tuple[str, str]:
    assert not hasattr(model, "history"), "No signal is sent, so no history would be kept."
    return f'"{model._meta.db_table}"', f'"{model._meta.pk.column}"'


def _execute(database: BaseDatabaseWrapper, sql: str, values: list[Any]) -> list[tuple[Any, ...]]:
    with database.cursor() as cursor:
        if database.vendor == "postgresql":
            from psycopg import Cursor

            # Django's cursor writes the values into the text. This one sends them apart, so that
            # the server can keep its plan.
            cursor.cursor = Cursor(database.connection)
        cursor.execute(sql, values)
        return list(cursor.fetchall())
