"""The one way to write a file: it appears whole or not at all, and survives a power cut."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

PRIVATE, ORDINARY = 0o600, 0o666


@contextmanager
def whole_file(path: Path, mode: int = ORDINARY, *, replace: bool = False) -> Iterator[IO[bytes]]:
    """Unless it may `replace` a file, a name that is taken raises `FileExistsError` at the end."""
    if path.exists() and not path.is_file():  # such as /dev/stdout, which must stay what it is
        with path.open("wb") as file:
            yield file
        return
    path = path.resolve()
    draft = path.with_name(f".{secrets.token_hex(8)}.unfinished")
    try:
        with _draft(draft, mode) as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        if replace:
            draft.replace(path)
        else:
            path.hardlink_to(draft)  # Of several writers, only one succeeds.
    finally:
        draft.unlink(missing_ok=True)
    flush_folder(path.parent)


def flush_folder(folder: Path) -> None:
    """A name survives a power cut only once its folder is on the disk."""
    if os.name == "posix":
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


@contextmanager
def _draft(path: Path, mode: int) -> Iterator[IO[bytes]]:
    """On Linux it has no name until it is written, so not even `kill -9` leaves a part behind."""
    nameless = None
    with suppress(AttributeError, OSError):  # another system, or a file system without them
        nameless = os.open(path.parent, os.O_TMPFILE | os.O_WRONLY, mode)
    if nameless is None:
        with open(path, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            yield file
    else:
        with os.fdopen(nameless, "wb") as file:
            yield file
            # Python follows the link in /proc only when it is given some folder's descriptor.
            os.link(f"/proc/self/fd/{nameless}", path, src_dir_fd=nameless)
