"""Triggers that keep records safe from any client of the database, SQLite or PostgreSQL.

A model lists its `guards`; they are installed after each migration.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from hashlib import sha256

from django.apps import apps
from django.core.exceptions import ImproperlyConfigured
from django.db import connection, transaction
from django.db.models import Model

PREFIX = "guard_"


@dataclass(frozen=True)
class Guard:
    """Refuses `operation` on a row for which the SQL condition `when` holds.

    In `when`, `{share}` locks the row that a subquery reads. An UPDATE passes all the same if it
    changes only the fields in `mutable`.
    """

    operation: str
    message: str
    when: str = "TRUE"
    mutable: tuple[str, ...] = ()


NO_UPDATE = Guard("UPDATE", "This record is never changed.")
NO_DELETE = Guard("DELETE", "This record is never deleted.")
APPEND_ONLY = (NO_UPDATE, NO_DELETE)
ERASABLE = (NO_UPDATE,)


def fixed_except(*fields: str) -> tuple[Guard, ...]:
    return (Guard("UPDATE", NO_UPDATE.message, mutable=fields), NO_DELETE)


def install_guards() -> None:
    """Make the database's guards the declared ones. A trigger's name holds a digest of its SQL."""
    declared = dict(_declared())
    if declared.keys() == _installed():
        return
    with transaction.atomic(), connection.cursor() as cursor:
        drop_guards()
        for statement in declared.values():
            cursor.execute(statement)


def drop_guards() -> None:
    drop = "DROP TRIGGER {}" if connection.vendor == "sqlite" else "DROP FUNCTION {} CASCADE"
    with connection.cursor() as cursor:
        for name in _installed():
            cursor.execute(drop.format(name))


def require_guards() -> None:
    if missing := dict(_declared()).keys() - _installed():
        raise ImproperlyConfigured(
            f"{len(missing)} database guards are missing. Start with `geo1000 serve`."
        )


def _installed() -> set[str]:
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            cursor.execute("SELECT name FROM sqlite_master WHERE type = 'trigger'")
        else:
            cursor.execute("SELECT tgname FROM pg_trigger WHERE tgenabled <> 'D'")
        return {name for (name,) in cursor.fetchall() if name.startswith(PREFIX)}


def _declared() -> Iterator[tuple[str, str]]:
    tables = connection.introspection.table_names()
    for model in apps.get_models():
        if model._meta.db_table not in tables:
            continue
        is_history = hasattr(model, "instance_type")
        guards = list(APPEND_ONLY if is_history else getattr(model, "guards", ()))
        if connection.vendor != "sqlite" and any(g.operation == "DELETE" for g in guards):
            guards.append(Guard("TRUNCATE", NO_DELETE.message))
        for guard in guards:
            sql = _trigger(model, guard)
            name = PREFIX + sha256(sql.encode()).hexdigest()[:16]
            yield name, sql.replace("$name", name)


def _trigger(model: type[Model], guard: Guard) -> str:
    on_sqlite = connection.vendor == "sqlite"
    when = guard.when.format(share="" if on_sqlite else "FOR SHARE")
    if guard.operation == "UPDATE":
        differs = "IS NOT" if on_sqlite else "IS DISTINCT FROM"
        changes = " OR ".join(
            f'NEW."{field.column}" {differs} OLD."{field.column}"'
            for field in model._meta.concrete_fields
            if field.name not in guard.mutable
        )
        when = f"({changes}) AND ({when})"
    event = f'BEFORE {guard.operation} ON "{model._meta.db_table}"'
    message = guard.message.replace("'", "''")
    if on_sqlite:
        return f"""CREATE TRIGGER $name {event} WHEN {when}
            BEGIN SELECT RAISE(ABORT, '{message}'); END"""
    each = "STATEMENT" if guard.operation == "TRUNCATE" else "ROW"
    return f"""CREATE FUNCTION $name() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
            IF {when} THEN RAISE integrity_constraint_violation USING MESSAGE = '{message}'; END IF;
            RETURN {"OLD" if guard.operation == "DELETE" else "NEW"};
        END $$;
        CREATE TRIGGER $name {event} FOR EACH {each} EXECUTE FUNCTION $name()"""
