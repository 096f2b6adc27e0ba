"""Filling an empty site from a backup, of this release or an earlier one, on either database."""

import os
from datetime import datetime
from itertools import islice, takewhile
from pathlib import Path
from typing import IO, NamedTuple

import msgspec
from django.apps import apps
from django.apps.registry import Apps
from django.conf import settings
from django.core.files import File
from django.core.files.storage import default_storage
from django.db import DataError, connection, transaction
from django.utils import timezone

from geo1000.errors import Unusable
from geo1000.lifecycle.erasure import erasure_log
from geo1000.operations import archive, files, indexes, rows, schema
from geo1000.operations.backups import (
    FILES,
    FORMAT,
    MANIFEST,
    SECRET,
    TABLES,
    Manifest,
    secret_mark,
)
from panels.core import jobs
from panels.core.database.guards import drop_guards
from panels.core.models import Job, Key, Ledger, User
from panels.method.digests import digest_of_stream
from panels.tables.whole_files import PRIVATE, whole_file

LONGEST_HEAD = 10**7
PAGES_IN_MEMORY = 16_000
# Not all: each dropped key holds several locks until the commit, and a server has only so many.
BARE_TABLES = 16


class Restored(NamedTuple):
    made_at: datetime
    erased_again: int
    stopped_spending: bool


def restore(path: Path, *, new_secret: bool, keep_tokens: bool, erasures: Path | None) -> Restored:
    """The rows commit together, and last: after an interruption the site is still empty."""
    with schema.lock():
        _require_empty()
        archive.verify(path)
        manifest, secret = _read_head(path)
        schema.require_known(manifest.migrations, "The backup")
        if not new_secret:
            _adopt_secret(manifest, secret)
        for log in filter(None, [manifest.erasure_log, erasures]):
            erasure_log.take_over(Path(log))
        models = _make_tables(manifest)
        if connection.vendor == "sqlite":
            # Nobody reads meanwhile, so written pages need not wait in memory for the commit.
            connection.cursor().execute(f"PRAGMA cache_spill={PAGES_IN_MEMORY}")
        with transaction.atomic():
            _load(path, models, manifest)
            if not keep_tokens:
                _end_keys(models, manifest)
            stopped = _stop_spending(models, manifest)
            # It commits with the rows, so the site finishes it if this command is stopped.
            erasing = models.get_model("core.job").objects.create(
                title="Erasing again",
                function="erase.again",
                arguments={},
                language=settings.LANGUAGE_CODE,
            )
        schema.migrate()
    jobs.run(erasing.pk)
    job = Job.objects.get(pk=erasing.pk)
    if job.state != Job.State.DONE:
        raise Unusable("The records are restored, but the later erasures could not be repeated.")
    if connection.vendor != "sqlite":
        with connection.cursor() as cursor:
            cursor.execute("ANALYZE")
    return Restored(manifest.made_at, job.result["erased"], stopped)


def _end_keys(models: Apps, manifest: Manifest) -> None:
    """Any of them may have been revoked since the backup."""
    for model in apps.get_models():
        if issubclass(model, Key) and model._meta.label_lower in manifest.tables:
            keys = models.get_model(model._meta.label_lower).objects
            keys.filter(ended_at=None).update(ended_at=timezone.now())


def _stop_spending(models: Apps, manifest: Manifest) -> bool:
    """The first site may have asked it all since the backup, or may still be at it."""
    if "collecting.run" not in manifest.tables:
        return False
    plans, lanes, pending, collectors = (
        models.get_model("collecting", name).objects
        for name in ("collectionplan", "lane", "pendingrequest", "collector")
    )
    collectors.all().delete()
    unfinished = pending.exclude(state="ended").values("lane__run")
    paused = lanes.filter(run__in=unfinished).update(pause="restored")
    return bool(paused + plans.exclude(scheduled_by=None).update(scheduled_by=None))


def _require_empty() -> None:
    """Every record belongs to an account or to an audit, and each audit has a ledger."""
    tables = connection.introspection.table_names()
    for model in (User, Ledger):
        if model._meta.db_table in tables and model._base_manager.exists():
            raise Unusable(
                "This site has accounts or audits already, so nothing was restored. "
                "Point GEO1000_DATA_DIR or DATABASE_URL at an empty one."
            )


def _read_head(path: Path) -> tuple[Manifest, str]:
    head = {name: content.read(LONGEST_HEAD) for name, content in islice(archive.members(path), 2)}
    try:
        manifest = msgspec.json.decode(head[MANIFEST], type=Manifest)
    except (KeyError, msgspec.DecodeError):
        manifest = None
    if manifest is None or manifest.format != FORMAT:
        raise Unusable(f"{path} is not a backup that this release can read.")
    return manifest, head.get(SECRET, b"").decode()


def _adopt_secret(manifest: Manifest, secret: str) -> None:
    if manifest.secret_mark == secret_mark(settings.SECRET_KEY):
        return
    if settings.GIVEN_SECRET or not secret:
        remedy = "Unset GEO1000_SECRET_KEY" if secret else "Set GEO1000_SECRET_KEY as it was"
        raise Unusable(
            "The backup was made with another secret key, so participants’ links and completion "
            f"codes would stop working. {remedy}, or accept that with --new-secret."
        )
    # Another database may have used this folder, and would need its key back.
    kept = Path(f"{settings.SECRET_FILE}-{secret_mark(settings.SECRET_KEY)[:8]}")
    for path, key in [(kept, settings.SECRET_KEY), (settings.SECRET_FILE, secret)]:
        with whole_file(path, PRIVATE, replace=True) as file:
            file.write(key.encode())
    settings.SECRET_KEY = secret


def _make_tables(manifest: Manifest) -> Apps:
    """The tables as the backup's release had them, without guards. Returns its models."""
    executor = schema.known_executor()
    if manifest.migrations == executor.loader.graph.leaf_nodes():
        schema.migrate()
        drop_guards()
        return apps
    drop_guards()
    _drop_tables(manifest)
    return schema.known_executor().migrate(manifest.migrations).apps


def _drop_tables(manifest: Manifest) -> None:
    ours = {*connection.introspection.django_table_names(), "django_migrations"}
    # An interrupted restore may have left tables that this release no longer has.
    ours.update(table.name for table in manifest.tables.values())
    with connection.schema_editor() as editor:
        for table in ours.intersection(connection.introspection.table_names()):
            editor.execute(editor.sql_delete_table % {"table": editor.quote_name(table)})


def _load(path: Path, models: Apps, manifest: Manifest) -> None:
    # SQLite would sort each index in the system's temporary folder, which is often small.
    bare = [] if connection.vendor == "sqlite" else _largest_tables(path)
    with indexes.set_aside([manifest.tables[label].name for label in bare]):
        for name, content in archive.members(path):
            if name.startswith(TABLES):
                _load_table(models, manifest, _label(name), content, bare=_label(name) in bare)
            elif name.startswith(FILES):
                _store(name.removeprefix(FILES), content)


def _label(member: str) -> str:
    return member.removeprefix(TABLES).removesuffix(".jsonl.gz")


def _largest_tables(path: Path) -> list[str]:
    records = takewhile(lambda member: not member[0].startswith(FILES), archive.members(path))
    sizes = {
        _label(name): content.seek(0, os.SEEK_END)
        for name, content in records
        if name.startswith(TABLES)
    }
    return sorted(sizes, key=sizes.__getitem__)[-BARE_TABLES:]


def _load_table(
    models: Apps, manifest: Manifest, label: str, content: IO[bytes], *, bare: bool
) -> None:
    model, table = models.get_model(label), manifest.tables[label]
    try:
        rows.load(model, table.fields, content, bare=bare)
    except DataError as error:
        cause = str(error).splitlines()[0]
        raise Unusable(
            f"This database cannot hold a value of {label}, so nothing was restored: {cause}"
        ) from None
    if table.last_id:
        rows.continue_after(model, table.last_id)


def _store(name: str, content: IO[bytes]) -> None:
    """The same file may be there already, as when only the database moves."""
    stored = files.digest_of_file(name)
    if stored is None:
        default_storage.save(name, File(content))
    elif stored != digest_of_stream(content):
        raise Unusable(
            f"The stored file {name} differs from the backup’s, so no record was restored. "
            "Move it away, or restore into an empty folder or bucket."
        )
