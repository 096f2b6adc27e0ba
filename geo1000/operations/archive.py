"""A backup's container: a plain tar whose last member lists the SHA-256 of all the others."""

import tarfile
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO

from geo1000.errors import Unusable
from panels.method.digests import digest_of_stream

CHECKSUMS = "SHA256SUMS"


class Writer:
    def __init__(self, tar: tarfile.TarFile, checksums: IO[bytes], scratch: Path) -> None:
        self._tar, self._checksums, self._scratch = tar, checksums, scratch

    def add(self, name: str, chunks: Iterable[bytes]) -> None:
        digest = sha256()
        # A tar states each size first, so the content waits on disk.
        with TemporaryFile(dir=self._scratch) as content:
            for chunk in chunks:
                digest.update(chunk)
                content.write(chunk)
            _append(self._tar, name, content)
        self._checksums.write(_line(digest.hexdigest(), name))


@contextmanager
def writing(target: IO[bytes], scratch: Path) -> Iterator[Writer]:
    with tarfile.open(fileobj=target, mode="w") as tar, TemporaryFile(dir=scratch) as checksums:
        yield Writer(tar, checksums, scratch)
        _append(tar, CHECKSUMS, checksums)


def members(path: Path) -> Iterator[tuple[str, IO[bytes]]]:
    with tarfile.open(path, "r:") as tar:
        while member := tar.next():
            _forget_members(tar)
            content = tar.extractfile(member) if member.isreg() and not member.issparse() else None
            if content is None:
                raise tarfile.ReadError
            yield member.name, content


def verify(path: Path) -> None:
    """The lines that the members give must be the list at the end, so none is changed or lost."""
    lines, intact = sha256(), False
    try:
        for name, content in members(path):
            digest = digest_of_stream(content)
            intact = name == CHECKSUMS and digest == lines.hexdigest()
            lines.update(_line(digest, name))
    except (tarfile.TarError, UnicodeError):
        intact = False
    if not intact:
        raise Unusable(f"{path} is damaged, cut short, or not a backup. Nothing was restored.")


def _line(digest: str, name: str) -> bytes:
    return f"{digest}  {name}\n".encode()


def _append(tar: tarfile.TarFile, name: str, content: IO[bytes]) -> None:
    member = tarfile.TarInfo(name)
    member.size, member.mode, member.mtime = content.tell(), 0o600, int(time.time())
    content.seek(0)
    tar.addfile(member, content)
    _forget_members(tar)


def _forget_members(tar: tarfile.TarFile) -> None:
    """tarfile remembers every member, and a site can have millions of files."""
    vars(tar)["members"].clear()
