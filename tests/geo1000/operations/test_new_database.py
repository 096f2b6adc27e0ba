"""A new site's tables are made straight from the models, and must be what migrating makes."""

import pytest
from django.db import connection


def layout():
    """Each table's columns, constraints, indexes and number of rows, and the migrations."""
    tables, look = {}, connection.introspection
    with connection.cursor() as cursor:
        for table in look.table_names():
            columns = look.get_table_description(cursor, table)
            constraints = look.get_constraints(cursor, table).values()
            cursor.execute(f'SELECT count(*) FROM "{table}"')
            tables[table] = {
                "rows": cursor.fetchone()[0],
                "columns": sorted(
                    str((c.name, c.type_code, c.null_ok, c.default)) for c in columns
                ),
                "constraints": sorted(str(sorted(one.items())) for one in constraints),
            }
        cursor.execute("SELECT app, name FROM django_migrations")
        migrations = sorted(cursor.fetchall())
    # Django adds a content type when one is first needed, and the site has no use for permissions.
    del tables["django_content_type"]["rows"], tables["auth_permission"]["rows"]
    del tables["auth_group_permissions"]  # Django's own migration gives its key another width.
    return tables | {"migrations": migrations}


def constraints():
    tables = layout()
    del tables["migrations"]
    return {name: table["constraints"] for name, table in tables.items()}


@pytest.mark.parametrize("database", ["sqlite", "postgresql"])
def test_a_new_database_is_like_a_migrated_one(new_site, database):
    module = "tests.geo1000.operations.test_new_database"
    new, migrated = (
        new_site(database, blank=blank).inside("layout", module=module) for blank in (True, False)
    )
    assert new == migrated
    assert len(new) > 50
