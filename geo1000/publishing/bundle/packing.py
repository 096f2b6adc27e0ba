"""Writing the BagIt container (RFC 8493) into a zip, in one pass over each file."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from hashlib import sha256
from zipfile import ZIP64_LIMIT, ZipFile, ZipInfo

from geo1000.publishing.bundle.bag import (
    DECLARATION,
    INFO,
    MANIFEST,
    PAYLOAD,
    TAG_MANIFEST,
    Digests,
)
from panels.tables.source import BLOCK_BYTES, Source


class Packer:
    def __init__(self, archive: ZipFile) -> None:
        self._archive = archive
        self.digests: Digests = {}

    def add(self, name: str, source: Source, *, compress: bool = True) -> None:
        with source.opener() as stream, self.writing(name, source.size, compress=compress) as write:
            while block := stream.read(BLOCK_BYTES):
                write(block)

    @contextmanager
    def writing(
        self, name: str, size: int, *, compress: bool = True
    ) -> Iterator[Callable[[bytes], None]]:
        """One file at a time. It may come to twice the expected `size`."""
        digest = sha256()
        member = PAYLOAD + name if compress else ZipInfo(PAYLOAD + name)
        with self._archive.open(member, "w", force_zip64=2 * size > ZIP64_LIMIT) as file:

            def write(block: bytes) -> None:
                digest.update(block)
                file.write(block)

            yield write
        self.digests[name] = digest.hexdigest()

    def finish(self, identifier: str) -> None:
        size = sum(member.file_size for member in self._archive.infolist())
        tags = {
            DECLARATION: "BagIt-Version: 1.0\nTag-File-Character-Encoding: UTF-8\n",
            INFO: f"External-Identifier: {identifier}\nPayload-Oxum: {size}.{len(self.digests)}\n",
            MANIFEST: _manifest({PAYLOAD + name: value for name, value in self.digests.items()}),
        }
        tags[TAG_MANIFEST] = _manifest({n: sha256(t.encode()).hexdigest() for n, t in tags.items()})
        for name, text in tags.items():
            self._archive.writestr(name, text)


def _manifest(digests: Digests) -> str:
    return "".join(f"{digest}  {name}\n" for name, digest in sorted(digests.items()))
