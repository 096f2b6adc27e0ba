"""The stored files, in a folder or a bucket."""

from collections.abc import Container, Iterator

from django.apps import apps
from django.core.files.storage import default_storage
from django.db.models import FileField

from panels.core.database.bulk import row_batches
from panels.core.storage import listed
from panels.fieldwork.models import Evidence
from panels.method.digests import digest_of_stream

BATCH = 2000


def stored_names(left_out: Container[str], folder: str = "") -> Iterator[str]:
    folders, names = listed(folder)
    yield from (folder + name for name in sorted(names))
    for inner in sorted(f"{folder}{name}/" for name in folders):
        if inner not in left_out:
            yield from stored_names(left_out, inner)


def field_names() -> Iterator[str]:
    """What every model's file fields name."""
    for model in apps.get_models():
        for field in model._meta.concrete_fields:
            if isinstance(field, FileField):
                for batch in row_batches(model._base_manager.all(), BATCH, "pk", field.name):
                    yield from (name for _key, name in batch if name)


def screenshot_names() -> Iterator[str]:
    """Each once, however many observations show it. This is one long read."""
    for audit, digest in Evidence.objects.values_list("audit", "digest").distinct().iterator():
        yield Evidence(audit_id=audit, digest=digest).path


def digest_of_file(name: str) -> str | None:
    """None if it is missing."""
    try:
        with default_storage.open(name) as file:
            return digest_of_stream(file)
    except FileNotFoundError:
        return None
