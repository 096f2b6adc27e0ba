"""What a kind of import must say, and the job that carries one out."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from datetime import timedelta
from typing import Any, ClassVar, TypedDict

from django.conf import settings
from django.core.files import File
from django.core.files.storage import default_storage
from django.db import transaction
from django.utils import timezone
from django.utils.module_loading import import_string
from django.utils.translation import gettext as _

from panels.core import disk, jobs
from panels.core.errors import Refused
from panels.core.models import Job, Upload, User
from panels.tables import limits
from panels.tables.columns import Column
from panels.tables.preview import Preview, preview_table
from panels.tables.source import CodePage

KEPT_FOR = timedelta(hours=6)
MOST_READINGS_CUT_SHORT = 2


class Layout(TypedDict):
    """How a person mapped a file's columns and values, as the table reader takes it."""

    mapping: Mapping[str, str | None]
    values: Mapping[str, Mapping[str, str]]


@dataclass(frozen=True)
class Report:
    """What an import would do: a sentence, and named lists such as what it skips."""

    summary: str
    lists: dict[str, list[str]] = field(default_factory=dict)


class Import(ABC):
    # With none declared, the file is not one whose columns a person maps.
    columns: ClassVar[Sequence[Column]] = ()

    def __init__(self, upload: Upload, layout: Layout) -> None:
        self.source = upload.source
        self.actor = upload.actor
        self.options: dict[str, Any] = upload.options
        self.layout = layout

    def own_columns(self) -> Sequence[Column]:
        """Where what a cell may hold depends on what it is imported into."""
        return self.columns

    def preview(self) -> Preview | None:
        """What a person chooses the sheet, the columns and the values from."""
        return preview_table(self.source, self.own_columns()) if self.columns else None

    def code_page(self) -> CodePage | None:
        return self.source.code_page()

    @abstractmethod
    def check(self) -> Report:
        """Check the actor's right and the whole file, and keep what `apply` needs. No writes."""

    @abstractmethod
    def apply(self, job: Job) -> dict[str, Any]:
        """Store it, after `check` and inside one transaction. Returns the job's result."""

    def close(self) -> None:  # noqa: B027
        """Give up any file that `check` has kept."""


def receive(
    kind: type[Import], file: "File[bytes]", options: dict[str, Any], *, actor: User
) -> Upload:
    name = (file.name or _("Pasted text"))[-255:]
    limits.check_size(name, file.size, limits.FILE_BYTES)
    upload = Upload.objects.create(actor=actor, name=name, kind=name_of(kind), options=options)
    default_storage.save(upload.path, file)
    return upload


def name_of(kind: type[Import]) -> str:
    return jobs.stored_name(kind, settings.IMPORTS)


def start(upload: Upload, layout: Layout) -> Job:
    title = _("Importing %(file)s") % {"file": upload.name[:150]}
    return jobs.enqueue(carry_out, title, actor=upload.actor, upload=str(upload.pk), layout=layout)


def carry_out(job: Job, upload: str, layout: Layout) -> dict[str, Any]:
    if job.result:
        return dict(job.result)
    gone = Refused(_("This upload was imported already, or has expired."))
    stored = Upload.objects.filter(pk=upload).first()
    if stored is None:
        raise gone
    running: Import = import_string(settings.IMPORTS[stored.kind])(stored, layout)
    try:
        with _reading(stored):
            running.check()
        # The rows, the result and the upload's end commit together, so a second run adds nothing.
        with transaction.atomic():
            if not discard(stored):
                raise gone
            result = running.apply(job)
            Job.objects.filter(pk=job.pk).update(result=result)
    except Exception as error:
        if disk.is_full(error):  # captures need the room now
            running.close()
            discard(stored)
        raise
    finally:
        running.close()
    return result


@contextmanager
def _reading(upload: Upload) -> Iterator[None]:
    """A job runs again after a restart, so a file too large for the server would keep it down.

    One reading that never ended may have met an ordinary restart. Two are the file's doing.
    """
    row = Upload.objects.filter(pk=upload.pk)
    cut_short = upload.options.get("readings_cut_short", 0)
    if cut_short >= MOST_READINGS_CUT_SHORT:
        discard(upload)
        raise Refused(
            _("The server stopped while it read this file, so nothing was stored. Split the file.")
        )
    row.update(options=upload.options | {"readings_cut_short": cut_short + 1})
    try:
        yield
    finally:
        row.update(options=upload.options)


def discard(upload: Upload) -> bool:
    deleted, _by_model = Upload.objects.filter(pk=upload.pk).delete()
    transaction.on_commit(lambda: default_storage.delete(upload.path))
    return bool(deleted)


def discard_abandoned() -> None:
    """Also the file of a process that died between deleting its row and deleting the file."""
    expiry = timezone.now() - KEPT_FOR
    for upload in Upload.objects.filter(created_at__lt=expiry):
        discard(upload)
    with suppress(FileNotFoundError):  # nothing was ever uploaded, or another worker was first
        for name in default_storage.listdir(Upload.FOLDER)[1]:
            if default_storage.get_modified_time(path := f"{Upload.FOLDER}/{name}") < expiry:
                default_storage.delete(path)
