"""Writing a backup while the site is in use."""

from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from datetime import datetime
from itertools import chain
from pathlib import Path
from typing import IO

import msgspec
from django.apps import apps
from django.conf import settings
from django.contrib.sessions.models import Session
from django.core.files.storage import default_storage
from django.db import connection, connections, transaction
from django.db.backends.base.base import BaseDatabaseWrapper
from django.utils import timezone
from django.utils.crypto import salted_hmac

from geo1000.errors import Unusable
from geo1000.lifecycle.erasure import erasure_log
from geo1000.operations import archive, files, rows, schema
from geo1000.publishing.full_bundle import actions as full_bundle
from panels.collecting.models import StoredKey
from panels.core.models import KeptReply, Upload
from panels.tables.whole_files import PRIVATE, whole_file

FORMAT = 1
MANIFEST, SECRET, TABLES, FILES = "backup.json", "secret", "tables/", "files/"
# A session would let a backup's reader sign in, and an upload only waits for its import.
# A kept reply may quote what is erased later.
# A provider's key would be open to whoever has the backup, since the secret is in it.
LEFT_OUT = (Session, Upload, KeptReply, StoredKey)
# A full bundle can be built again, and is as large as all the evidence of its audit.
# Screenshots are taken by their links: no erasure would find one that came after the copied rows.
FOLDERS_LEFT_OUT = ("uploads/", full_bundle.FOLDER, "evidence/")
ATTEMPTS = 5


class Table(msgspec.Struct):
    name: str
    fields: list[str]
    last_id: int | None


class Manifest(msgspec.Struct):
    format: int
    made_at: datetime
    migrations: list[schema.Migration]
    secret_mark: str
    tables: dict[str, Table]
    erasure_log: str = ""  # the folder in which the site goes on logging


def secret_mark(secret: str) -> str:
    """Tells whether two secrets are the same, and nothing more."""
    return salted_hmac("geo1000.backup", "", secret, algorithm="sha256").hexdigest()


def back_up(target: Path) -> set[str]:
    """Returns the names of files that the site has lost. If it is stopped, nothing is left."""
    if target.exists():
        raise Unusable(f"{target} exists already. Choose another name.")
    # Replacing needs no hard links, which a removable disk may lack.
    with whole_file(target, PRIVATE, replace=True) as file:
        earlier: set[str] = set()
        # An erasure during the copy takes a file that the copied rows still name: then start
        # again. A file that is missing twice was lost before.
        for _ in range(ATTEMPTS):
            missing = _write(file, target.parent)
            if missing <= earlier:
                return missing
            earlier = missing
        raise Unusable("Files kept being erased during the backup. Try again later.")


def _write(file: IO[bytes], scratch: Path) -> set[str]:
    file.seek(0)
    file.truncate()
    with _one_moment(scratch):
        with archive.writing(file, scratch) as backup:
            _add_records(backup)
            # A file is stored before its row commits, so copying files last misses none.
            for name in chain(files.stored_names(FOLDERS_LEFT_OUT), files.screenshot_names()):
                with suppress(FileNotFoundError), default_storage.open(name) as content:
                    backup.add(FILES + name, content.chunks())
        needed = chain(files.field_names(), files.screenshot_names())
        return {name for name in needed if not default_storage.exists(name)}


def _add_records(backup: archive.Writer) -> None:
    migrations = schema.require_current()
    models = {
        model._meta.label_lower: model
        for model in apps.get_models(include_auto_created=True)
        if model._meta.managed and not model._meta.proxy and model not in LEFT_OUT
    }
    tables = {
        label: Table(
            model._meta.db_table,
            [field.name for field in model._meta.concrete_fields],
            rows.last_id(model),
        )
        for label, model in models.items()
    }
    mark = secret_mark(settings.SECRET_KEY)
    manifest = Manifest(
        FORMAT, timezone.now(), migrations, mark, tables, erasure_log.local_folder()
    )
    backup.add(MANIFEST, [msgspec.json.format(msgspec.json.encode(manifest))])
    if not settings.GIVEN_SECRET:
        backup.add(SECRET, [settings.SECRET_KEY.encode()])
    for label, model in models.items():
        backup.add(f"{TABLES}{label}.jsonl.gz", rows.dump(model, tables[label].fields))


@contextmanager
def _one_moment(scratch: Path) -> Iterator[None]:
    """Every query inside sees the database as it was at the start."""
    if connection.vendor != "sqlite":
        with transaction.atomic(), connection.cursor() as cursor:
            cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
            yield
        return
    # A long read would hold up every commit, so read a copy, which is quick to make.
    live = connections["default"]
    live.ensure_connection()
    copy = live.copy()
    # A database without a name is one that SQLite deletes, however the process ends.
    copy.settings_dict |= {"NAME": "file:", "OPTIONS": {}}
    with closing(copy), _temporary_files_in(scratch, copy):
        with _writers_queueing(live):
            live.connection.backup(copy.connection)
        connections["default"] = copy
        try:
            yield
        finally:
            connections["default"] = live


@contextmanager
def _writers_queueing(live: BaseDatabaseWrapper) -> Iterator[None]:
    """A writer that began during the copy would wait to commit, and keep every reader out."""
    with closing(live.copy()) as holder:
        mode = live.settings_dict["OPTIONS"].get("transaction_mode", "")  # none if read-only
        holder.cursor().execute(f"BEGIN {mode}")
        yield


@contextmanager
def _temporary_files_in(folder: Path, database: BaseDatabaseWrapper) -> Iterator[None]:
    """The system's own folder for them is often small."""
    quoted = str(folder.resolve()).replace("'", "''")
    database.cursor().execute(f"PRAGMA temp_store_directory = '{quoted}'")
    try:
        yield
    finally:
        database.cursor().execute("PRAGMA temp_store_directory = ''")
