"""Adding many rows at the database's own speed. Guards and constraints still apply."""

from collections.abc import Iterable, Sequence
from typing import Any

from django.db import connection
from django.db.models import Field, Model


def insert_rows(model: type[Model], names: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """Values must be as the database takes them. Fields not named get their default."""
    fields: dict[str, Field[Any, Any]] = {
        field.name: field
        for field in model._meta.concrete_fields
        if field != model._meta.auto_field
    }
    named = [fields.pop(name) for name in names]
    defaults = [
        field.get_db_prep_save(field.get_default(), connection) for field in fields.values()
    ]
    columns = [f'"{field.column}"' for field in (*named, *fields.values())]
    target = f'"{model._meta.db_table}" ({", ".join(columns)})'
    whole_rows = ((*row, *defaults) for row in rows)
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            places = ", ".join(["%s"] * len(columns))
            cursor.executemany(f"INSERT INTO {target} VALUES ({places})", whole_rows)  # noqa: S608
            return
        with connection.wrap_database_errors, cursor.copy(f"COPY {target} FROM STDIN") as copy:
            for row in whole_rows:
                copy.write_row(row)
