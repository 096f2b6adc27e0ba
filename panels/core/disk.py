"""Whether this machine's disks have room, and whether an error says that one is full."""

import errno
import shutil
import sqlite3
from pathlib import Path
from tempfile import TemporaryFile, gettempdir

from django.conf import settings
from django.db import connection
from django.utils.translation import gettext_lazy as _

from panels.tables.limits import MB

# No upload may take this, so that signing in, rating and erasing still work.
RESERVE = 4 * MB
ORDINARY_CAPTURE = 1 * MB
POSTGRESQL_DISK_FULL = "53100"
NO_ROOM = _(
    "The server’s disk has no room for this, so nothing was saved. "
    "Tell whoever runs the site, and try again once they have made room."
)


def has_room(upload_size: int) -> bool:
    """An upload is held twice: as it arrives, and as it is stored."""
    needed = 2 * upload_size + RESERVE
    return all(shutil.disk_usage(folder).free >= needed for folder in _folders())


def can_store() -> bool:
    """A trial write also meets a quota, a lack of inodes and a disk that has turned read-only."""
    try:
        for folder in _folders():
            with TemporaryFile(dir=folder) as trial:
                trial.write(b"trial")
    except OSError:
        return False
    return has_room(ORDINARY_CAPTURE)


def is_full(error: BaseException | None) -> bool:
    if error is None:
        return False
    return (
        getattr(error, "errno", None) in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
        or getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_FULL
        or getattr(error, "sqlstate", None) == POSTGRESQL_DISK_FULL
        or is_full(error.__cause__ or error.__context__)
    )


def _folders() -> set[Path]:
    """Each may be a disk of its own."""
    files = Path(settings.MEDIA_ROOT)
    folders = {Path(gettempdir()), files if files.exists() else settings.DATA_DIR}
    if connection.vendor == "sqlite":
        folders.add(Path(connection.settings_dict["NAME"]).parent)
    return folders
