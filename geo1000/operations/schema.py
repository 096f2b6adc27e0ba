"""The database's tables, and which release they belong to."""

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager

from django.apps import apps
from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder

from geo1000.errors import Unusable
from panels.core.apps import after_migrating

ADVISORY_LOCK = int.from_bytes(b"geo1000")
LONGEST_WAIT_SECONDS = 24 * 60 * 60

Migration = tuple[str, str]


@contextmanager
def lock() -> Iterator[None]:
    """One process at a time changes the tables. The lock ends with its process."""
    if connection.vendor == "sqlite":
        # A second database is a file lock that works on every system.
        path = f"{connection.settings_dict['NAME']}.lock"
        with closing(sqlite3.connect(path, timeout=LONGEST_WAIT_SECONDS)) as file:
            file.execute("BEGIN EXCLUSIVE")
            yield
    else:
        with closing(connection.copy()) as holder, holder.cursor() as cursor:
            # A transaction's lock, since behind a pooler a session outlives its client. Closing
            # ends it.
            holder.set_autocommit(False)
            cursor.execute("SET LOCAL idle_in_transaction_session_timeout = 0")
            cursor.execute("SELECT pg_advisory_xact_lock(%s)", [ADVISORY_LOCK])
            yield


def migrate() -> None:
    """Bring the tables and their guards to this release."""
    if not connection.introspection.table_names():
        _create_tables()
        after_migrating()
        return
    executor = known_executor()
    if executor.migration_plan(executor.loader.graph.leaf_nodes()):
        if connection.vendor == "sqlite":
            # Nobody reads meanwhile, so a rebuilt table need not wait in memory for the commit.
            connection.cursor().execute("PRAGMA cache_spill=ON")
        call_command("migrate", verbosity=0, skip_checks=True)
    else:
        after_migrating()  # `migrate` takes seconds to find that nothing else is to be done


def _create_tables() -> None:
    """An empty database has no rows to carry through the migrations, which take many seconds.

    A test holds that these tables are the ones that the migrations make.
    """
    record = MigrationRecorder.Migration
    with connection.schema_editor() as editor:  # One transaction: all of it, or still empty.
        editor.create_model(record)
        for model in apps.get_models():
            if model._meta.managed and not model._meta.proxy:
                editor.create_model(model)
        migrations = sorted(MigrationLoader(None).disk_migrations)
        record.objects.bulk_create(record(app=app, name=name) for app, name in migrations)


def require_current() -> list[Migration]:
    """Each app's newest migration, if the database has exactly this release's."""
    executor = known_executor()
    if not executor.loader.applied_migrations:
        raise Unusable("There is no site here. Check GEO1000_DATA_DIR and DATABASE_URL.")
    newest: list[Migration] = executor.loader.graph.leaf_nodes()
    if executor.migration_plan(newest):
        raise Unusable(
            "The database belongs to an earlier release. "
            "Use that release, or upgrade it by starting `geo1000 serve`."
        )
    return newest


def require_known(migrations: Iterable[Migration], holder: str) -> None:
    on_disk = MigrationLoader(None).disk_migrations
    replaced = {tuple(old) for migration in on_disk.values() for old in migration.replaces}
    if unknown := set(migrations) - on_disk.keys() - replaced:
        raise Unusable(
            f"{holder} comes from a later release, which has the migration "
            f"{'.'.join(min(unknown))}. Install that release."
        )


def known_executor() -> MigrationExecutor:
    """Refuses a later release's database."""
    executor = MigrationExecutor(connection)
    loader = executor.loader
    applied = [key for key in loader.applied_migrations if key[0] in loader.migrated_apps]
    require_known(applied, "The database")
    return executor
