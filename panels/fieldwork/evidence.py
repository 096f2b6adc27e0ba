"""Screenshots: checked, and kept privately under their digest.

A file cannot be rolled back. So it is marked as unsettled before it is stored or loses a link, and
`settle` deletes the marked files that have no link, however their transaction ended.

Mark a file only under a lock on its wave: a capture has a shared one from its observation's guard.
`settle` then waits for those that are under way, and captures do not wait for each other's files.
"""

import secrets
from dataclasses import dataclass
from functools import partial
from hashlib import sha256

from django.core.exceptions import ValidationError
from django.core.files import File
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _
from PIL import Image

from panels.audits.models import Wave
from panels.core.storage import flush, listed
from panels.fieldwork.models import Evidence
from panels.method.limits import MB

MOST_FILES = 5
FILE_BYTES = 10 * MB
PIXELS = 40_000_000
MEDIA_TYPES = {"PNG": "image/png", "JPEG": "image/jpeg", "WEBP": "image/webp"}
UNSETTLED = "unsettled"


@dataclass(frozen=True)
class Screenshot:
    file: File[bytes]
    digest: str
    media_type: str


def inspect(file: File[bytes]) -> Screenshot:
    """The file's content decides what it is, whatever its name says."""
    if file.size > FILE_BYTES:
        raise _refusal(_("“%(name)s” is larger than %(limit)s MB. Choose a smaller file."), file)
    try:
        with Image.open(file, formats=list(MEDIA_TYPES)) as image:
            if image.width * image.height > PIXELS:
                raise Image.DecompressionBombError
            image.load()
            # Pillow calls the JPEG files of some cameras MPO.
            media_type = MEDIA_TYPES.get(str(image.format), MEDIA_TYPES["JPEG"])
    except Image.DecompressionBombError:
        raise _refusal(_("“%(name)s” has too many pixels. Send it in parts."), file) from None
    except (OSError, SyntaxError, ValueError):
        raise _refusal(_("“%(name)s” is not a whole PNG, JPEG or WebP picture."), file) from None
    file.seek(0)
    return Screenshot(file, sha256(file.read()).hexdigest(), media_type)


def store(link: Evidence, file: File[bytes]) -> None:
    if default_storage.exists(link.path):
        if default_storage.size(link.path) == link.size:
            return
        default_storage.delete(link.path)  # A crash cut it short.
    transaction.on_commit(partial(default_storage.delete, _mark(link)), robust=True)
    file.seek(0)
    name = default_storage.save(link.path, file)
    if name != link.path:
        default_storage.delete(name)  # Another capture stored the same file just now.
    flush(link.path)


def unlink(audit_id: int, links: QuerySet[Evidence]) -> None:
    """Remove links. Their files stay until the transaction has committed and `settle` runs."""
    _lock_waves(audit_id)
    for link in links:
        _mark(link)
    links.delete()


def settle(audit_id: int) -> None:
    """Delete an audit's marked files, except those that an observation shows."""
    folder = f"{UNSETTLED}/{audit_id}"
    for mark in listed(folder)[1]:
        link = Evidence(audit_id=audit_id, digest=mark.partition(".")[0])
        neighbours = link.path.rpartition("/")[0]
        with transaction.atomic():
            _lock_waves(audit_id)
            shown = Evidence.objects.filter(audit=audit_id, digest=link.digest).exists()
            # The storage gives a second copy the same name with an ending.
            for name in listed(neighbours)[1]:
                if name.startswith(link.digest) and not (shown and name == link.digest):
                    default_storage.delete(f"{neighbours}/{name}")
        default_storage.delete(f"{folder}/{mark}")


def settle_all() -> None:
    for audit_id in filter(str.isdecimal, listed(UNSETTLED)[0]):
        settle(int(audit_id))


def _lock_waves(audit_id: int) -> None:
    list(Wave.objects.filter(audit=audit_id).select_for_update(no_key=True))


def _mark(link: Evidence) -> str:
    name = f"{UNSETTLED}/{link.audit_id}/{link.digest}.{secrets.token_hex(8)}"
    default_storage.save(name, ContentFile(b""))
    flush(name)
    return name


def _refusal(message: str, file: File[bytes]) -> ValidationError:
    text = message % {"name": file.name, "limit": FILE_BYTES // MB}
    return ValidationError({"screenshots": text})
