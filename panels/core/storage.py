"""The stored files, which are in a folder or in a bucket."""

import os
from pathlib import Path

from django.core.files.storage import FileSystemStorage, default_storage

from panels.method.source import Source


def stored_file(name: str) -> Source:
    return Source(name, default_storage.size(name), lambda: default_storage.open(name))


def listed(folder: str) -> tuple[list[str], list[str]]:
    """The folders and the files in it. One that was never written to is empty, as in a bucket."""
    try:
        return default_storage.listdir(folder)
    except FileNotFoundError:
        return [], []


def flush(name: str) -> None:
    """The database's commit survives a power cut, so the file that it names must too."""
    if not isinstance(default_storage, FileSystemStorage) or os.name != "posix":
        return
    path = Path(default_storage.path(name))
    for entry in (path, path.parent, path.parent.parent):
        descriptor = os.open(entry, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
