"""The stored files, in a folder or a bucket."""

from collections.abc import Iterator
from hashlib import sha256
from typing import TypeVar

from django.apps import apps
from django.core.files.storage import default_storage
from django.db.models import FileField, Model, QuerySet

from panels.fieldwork.models import Evidence

BATCH = 500

Row = TypeVar("Row", bound=Model)


def in_batches(records: QuerySet[Row]) -> Iterator[list[Row]]:
    """Short reads, since on SQLite an open one holds up every commit."""
    rest = records = records.order_by("pk")
    while batch := list(rest[:BATCH]):
        yield batch
        rest = records.filter(pk__gt=batch[-1].pk)


def stored_names(folder: str = "") -> Iterator[str]:
    try:
        folders, names = default_storage.listdir(folder)
    except FileNotFoundError:
        return
    yield from (folder + name for name in sorted(names))
    for inner in sorted(folders):
        yield from stored_names(f"{folder}{inner}/")


def field_names() -> Iterator[str]:
    """What every model's file fields name."""
    for model in apps.get_models():
        for field in model._meta.concrete_fields:
            if isinstance(field, FileField):
                for batch in in_batches(model._base_manager.only(field.name)):
                    yield from filter(None, (getattr(row, field.name).name for row in batch))


def needed_names() -> Iterator[str]:
    yield from field_names()
    for batch in in_batches(Evidence.objects.all()):
        yield from (link.path for link in batch)


def digest_of_file(name: str) -> str | None:
    """None if it is missing."""
    digest = sha256()
    try:
        with default_storage.open(name) as file:
            for chunk in file.chunks():
                digest.update(chunk)
    except FileNotFoundError:
        return None
    return digest.hexdigest()
