"""PostgreSQL builds an index or checks a key several times faster at once than row by row."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from django.db import connection

# Each query gives the statements that drop and that make, in the order of dropping.
CONSTRAINTS = """
    SELECT format('ALTER TABLE %%s DROP CONSTRAINT %%I', conrelid::regclass, conname),
        format('ALTER TABLE %%s ADD CONSTRAINT %%I %%s',
            conrelid::regclass, conname, pg_get_constraintdef(oid))
    FROM pg_constraint
    WHERE contype IN ('f', 'p', 'u') AND ARRAY[conrelid, confrelid] && %s::regclass[]::oid[]
    ORDER BY contype, oid
"""
INDEXES = """
    SELECT format('DROP INDEX %%s', indexrelid::regclass), pg_get_indexdef(indexrelid)
    FROM pg_index WHERE indrelid = ANY(%s::regclass[]) ORDER BY indexrelid
"""


@contextmanager
def set_aside(tables: Sequence[str]) -> Iterator[None]:
    """Inside a transaction: empty the tables, and leave them without keys and indexes meanwhile."""
    if not tables:
        yield
        return
    names, to_make = [connection.ops.quote_name(table) for table in tables], []
    with connection.cursor() as cursor:
        for query in (CONSTRAINTS, INDEXES):
            for drop, make in cursor.execute(query, [names]).fetchall():
                cursor.execute(drop)
                to_make.append(make)
        cursor.execute(f"TRUNCATE {', '.join(names)}")
        yield
        connection.check_constraints()  # No table is altered while checks are pending.
        for make in reversed(to_make):
            cursor.execute(make)
