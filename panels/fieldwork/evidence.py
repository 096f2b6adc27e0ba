"""Screenshots: checked, rid of their metadata, and kept privately under their digest.

A file cannot be rolled back. So it is marked as unsettled before it is stored or loses a link, and
`settle` deletes the marked files that have no link, however their transaction ended.

Mark a file only under a lock on its wave: a capture has a shared one from its observation's guard.
`settle` then waits for those that are under way, and captures do not wait for each other's files.
"""

import secrets
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from hashlib import sha256
from io import BytesIO

from django.core.exceptions import ValidationError
from django.core.files import File
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _
from PIL import Image

from panels.audits.models import Wave
from panels.core.storage import listed
from panels.fieldwork.models import Evidence, Observation
from panels.fieldwork.pictures import without_metadata
from panels.tables.limits import MB

MOST_FILES = 5
FILE_BYTES = 10 * MB
PIXELS = 40_000_000
LONGEST_SIDE = 200_000
# Decoding WebP takes 16 bytes for each pixel. Of a larger one, only the structure is checked.
DECODED_WEBP_PIXELS = 8_000_000
MEDIA_TYPES = {"PNG": "image/png", "JPEG": "image/jpeg", "WEBP": "image/webp"}
UNSETTLED = "unsettled"

# One picture is in memory at a time, however many arrive. With a lock instead of one thread, the
# allocator would keep each thread's peak.
_reader = ThreadPoolExecutor(1, thread_name_prefix="screenshots")


@dataclass(frozen=True)
class Screenshot:
    file: File[bytes]
    digest: str
    media_type: str


def inspect(file: File[bytes]) -> Screenshot:
    """Check an upload, and take its metadata out in place. Its content decides what it is."""
    if file.size > FILE_BYTES:
        raise _refusal(_("“%(name)s” is larger than %(limit)s MB. Choose a smaller file."), file)
    try:
        return _reader.submit(_clean, file).result()
    except Image.DecompressionBombError:
        raise _refusal(_("“%(name)s” has too many pixels. Send it in parts."), file) from None
    except (OSError, SyntaxError, ValueError):
        raise _refusal(_("“%(name)s” is not a whole PNG, JPEG or WebP picture."), file) from None


def _clean(file: File[bytes]) -> Screenshot:
    file.seek(0)
    content = without_metadata(file.read())
    media_type = _media_type(content)
    file.seek(0)
    file.write(content)
    file.size = file.truncate()
    file.flush()
    return Screenshot(file, sha256(content).hexdigest(), media_type)


def _media_type(content: bytes) -> str:
    """Decoding shows that the picture is whole."""
    with closing(Image.open(BytesIO(content), formats=list(MEDIA_TYPES))) as image:
        pixels = image.width * image.height
        if pixels > PIXELS or max(image.size) > LONGEST_SIDE:
            raise Image.DecompressionBombError
        if image.format != "WEBP" or pixels <= DECODED_WEBP_PIXELS:
            image.draft(None, (1, 1))  # JPEG is then decoded at an eighth of its size.
            image.load()
        return MEDIA_TYPES[str(image.format)]


def attach(observation: Observation, screenshots: Iterable[Screenshot]) -> None:
    for shot in screenshots:
        link = Evidence.objects.create(
            audit_id=observation.audit_id,
            observation=observation,
            digest=shot.digest,
            media_type=shot.media_type,
            size=shot.file.size,
        )
        store(link, shot.file)


def store(link: Evidence, file: File[bytes]) -> None:
    if default_storage.exists(link.path):
        if default_storage.size(link.path) == link.size:
            return
        default_storage.delete(link.path)  # It is damaged.
    transaction.on_commit(partial(default_storage.delete, _mark(link)), robust=True)
    file.seek(0)
    name = default_storage.save(link.path, file)
    if name != link.path:
        default_storage.delete(name)  # Another capture stored the same file just now.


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
    return name


def _refusal(message: str, file: File[bytes]) -> ValidationError:
    text = message % {"name": file.name, "limit": FILE_BYTES // MB}
    return ValidationError({"screenshots": text})
