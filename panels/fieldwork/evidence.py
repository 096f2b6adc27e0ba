"""Screenshots: checked, and kept privately under their digest.

Store a file only after its observation, whose guard takes a shared lock on the wave, and discard
files only with the audit's waves locked. An erasure then cannot remove a file that a capture is
about to rely on, and captures do not wait for each other's files.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from hashlib import sha256

from django.core.exceptions import ValidationError
from django.core.files import File
from django.core.files.storage import default_storage
from django.utils.translation import gettext as _
from PIL import Image

from panels.core.storage import flush
from panels.fieldwork.models import Evidence
from panels.method.limits import MB

MOST_FILES = 5
FILE_BYTES = 10 * MB
PIXELS = 40_000_000
MEDIA_TYPES = {"PNG": "image/png", "JPEG": "image/jpeg", "WEBP": "image/webp"}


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
    file.seek(0)
    name = default_storage.save(link.path, file)
    if name != link.path:
        # Another capture stored the same file just now. No erasure would find this copy.
        default_storage.delete(name)
    flush(link.path)


def discard(removed: Iterable[Evidence]) -> None:
    """Delete the files of removed links, except those that another observation still shows."""
    for link in removed:
        if not Evidence.objects.filter(audit=link.audit_id, digest=link.digest).exists():
            default_storage.delete(link.path)


def _refusal(message: str, file: File[bytes]) -> ValidationError:
    text = message % {"name": file.name, "limit": FILE_BYTES // MB}
    return ValidationError({"screenshots": text})
