"""Reading the BagIt container (RFC 8493). A zip is read in place: nothing reaches the disk."""

from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property, partial
from hashlib import file_digest
from pathlib import Path, PurePosixPath
from typing import IO, Any
from zipfile import ZipFile, ZipInfo

from panels.method.study_format.files import BAG_PAYLOAD
from panels.tables import limits
from panels.tables.faults import N_, BadInput, Fault
from panels.tables.source import Source, damage_reported
from panels.tables.unpacking import open_zip

DECLARATION = "bagit.txt"
INFO = "bag-info.txt"
MANIFEST = "manifest-sha256.txt"
TAG_MANIFEST = "tagmanifest-sha256.txt"
TAG_FILES = (DECLARATION, INFO, MANIFEST, TAG_MANIFEST)
PAYLOAD = f"{BAG_PAYLOAD}/"
MAC_FOLDER = "__MACOSX/"
# Of a file that is read whole.
DOCUMENT_BYTES = 100 * limits.MB
MOST_MISSING = 100_000

Digests = dict[str, str]


def digest_of(source: Source) -> str:
    stream: Any
    with damage_reported(source.name), source.opener() as stream:
        return file_digest(stream, "sha256").hexdigest()


class Bag:
    """Files by their path in the bag.

    RFC 8493 allows others `beside` the payload, such as a file manager's. No manifest has them.
    """

    def __init__(self, files: Mapping[str, Source]) -> None:
        self.files = {name: source for name, source in files.items() if _counts(name)}
        self.beside = sorted(files.keys() - self.files.keys())
        self._sources = files

    @cached_property
    def digests(self) -> Digests:
        return {name: digest_of(source) for name, source in self.files.items()}

    @cached_property
    def payload(self) -> Digests:
        return {
            name.removeprefix(PAYLOAD): digest
            for name, digest in self.digests.items()
            if name.startswith(PAYLOAD)
        }

    @contextmanager
    def open(self, name: str) -> Iterator[IO[bytes]]:
        if name not in self._sources:
            raise BadInput(Fault(name, N_("This file is missing from the bundle.")))
        with damage_reported(name), self._sources[name].opener() as stream:
            yield stream

    def read(self, name: str) -> bytes:
        with self.open(name) as stream:
            limits.check_size(name, self._sources[name].size, DOCUMENT_BYTES)
            return stream.read()

    def faults(self) -> Iterator[Fault]:
        """Where the files and the manifests disagree."""
        listed = self._listed(MANIFEST) | self._listed(TAG_MANIFEST)
        for name in sorted(filter(_counts, listed.keys() | self.files.keys() - {TAG_MANIFEST})):
            if name not in self.files:
                yield Fault(name, N_("This file is missing from the bundle."))
            elif name not in listed or not (name.startswith(PAYLOAD) or name in TAG_FILES):
                yield Fault(name, N_("This file is not one of the bundle's own."))
            elif listed[name] != self.digests[name]:
                yield Fault(name, N_("This file does not match its checksum."))

    def _listed(self, manifest: str) -> Digests:
        content = self.read(manifest)
        # Each line becomes objects many times its size.
        if max(content.count(b"\n"), content.count(b"\r")) > len(self.files) + MOST_MISSING:
            raise BadInput(Fault(manifest, N_("This lists far more files than the bundle has.")))
        rows = (line.split(maxsplit=1) for line in content.splitlines())
        return {
            row[-1].decode(errors="replace"): row[0].decode(errors="replace").lower()
            for row in rows
            if row
        }


def _counts(name: str) -> bool:
    """Also any other spelling that would be unpacked, or read, as a file of the payload."""
    parts = PurePosixPath(name.replace("\\", "/").casefold()).parts
    return name in TAG_FILES or BAG_PAYLOAD in parts[:1]


def is_bag(place: Path | Source) -> bool:
    if isinstance(place, Path) and place.is_dir():
        return (place / DECLARATION).exists()
    try:
        with _archive(place) as (_, archive):
            return any(PurePosixPath(name).name == DECLARATION for name in archive.namelist())
    except BadInput:
        return False


@contextmanager
def open_bag(place: Path | Source) -> Iterator[Bag]:
    if isinstance(place, Path) and place.is_dir():
        with damage_reported(str(place)):
            files = _folder_files(place)
        yield Bag(files)
    else:
        with _archive(place) as (source, archive):
            yield Bag(_zip_files(source, archive))


@contextmanager
def _archive(place: Path | Source) -> Iterator[tuple[Source, ZipFile]]:
    source = Source.at(place) if isinstance(place, Path) else place
    with open_zip(source) as archive:
        yield source, archive


def _folder_files(folder: Path) -> dict[str, Source]:
    if not is_bag(folder):
        raise _no_bag(str(folder))
    files = {}
    for path in folder.rglob("*"):
        name = path.relative_to(folder).as_posix()
        if path.is_symlink() or not (path.is_file() or path.is_dir()):
            raise BadInput(Fault(name, N_("A bundle holds only ordinary files.")))
        if path.is_file():
            files[name] = replace(Source.at(path), name=name)
    return files


def _zip_files(source: Source, archive: ZipFile) -> dict[str, Source]:
    entries = [entry for entry in archive.infolist() if not entry.filename.endswith("/")]
    times = Counter(entry.filename.casefold() for entry in entries)
    for entry in entries:
        if _escapes(entry):
            raise BadInput(Fault(entry.filename, N_("This name leads out of the bundle.")))
        if times[entry.filename.casefold()] > 1:
            raise BadInput(Fault(entry.filename, N_("Two files in the zip have this name.")))
    declared = [e.filename for e in entries if PurePosixPath(e.filename).name == DECLARATION]
    if not declared:
        raise _no_bag(source.name)
    # Zipping an unpacked bundle again puts it in a folder.
    root = min(declared, key=len).removesuffix(DECLARATION)
    # Beside that folder, macOS adds one of its own.
    entries = [entry for entry in entries if not entry.filename.startswith(MAC_FOLDER)]
    if stray := next((e.filename for e in entries if not e.filename.startswith(root)), None):
        raise BadInput(Fault(stray, N_("This file is not one of the bundle's own.")))
    names = {entry.filename.removeprefix(root): entry for entry in entries}
    return {
        name: Source(
            name, entry.file_size, partial(archive.open, entry), allowance=source.most_unpacked
        )
        for name, entry in names.items()
    }


def _escapes(entry: ZipInfo) -> bool:
    path = PurePosixPath(entry.filename.replace("\\", "/"))
    return path.is_absolute() or ".." in path.parts or ":" in entry.filename


def _no_bag(place: str) -> BadInput:
    return BadInput(Fault(place, N_("This is not a bundle: it has no bagit.txt.")))
