"""The one way into a zip, be it a study, a bundle or a workbook. `Source` bounds gzip alike."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import IO, Any, cast
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

from panels.tables import limits
from panels.tables.faults import N_, BadInput, Fault
from panels.tables.source import DAMAGED, Source, damage_reported

ENCRYPTED = 0x1


@contextmanager
def open_zip(source: Source, if_damaged: str = DAMAGED) -> Iterator[ZipFile]:
    """Its entries are safe to read: zipfile unpacks none past the size that it declares."""
    with ExitStack() as stack:
        with damage_reported(source.name):
            stream = _Guarded(source, stack.enter_context(source.opener()))
            try:
                archive = stack.enter_context(ZipFile(cast(IO[bytes], stream)))
                if any(entry.header_offset < 0 for entry in archive.infolist()):
                    raise BadZipFile
            except (BadZipFile, ValueError):
                raise BadInput(Fault(source.name, if_damaged)) from None
        stream.listing = False
        for entry in archive.infolist():
            # zipfile puts no bound on what one read of bzip2 or LZMA unpacks.
            if entry.flag_bits & ENCRYPTED or entry.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
                remedy = N_("Make this zip again with ordinary compression and no password.")
                raise BadInput(Fault(source.name, remedy))
        # Screenshots are as large packed as unpacked, so only what unpacking adds is limited.
        source.check_unpacked(unpacked_size(archive) - source.size)
        yield archive


def unpacked_size(archive: ZipFile) -> int:
    return sum(entry.file_size for entry in archive.infolist())


class _Guarded:
    """zipfile takes the list of files in one read, and makes objects ten times its size of it."""

    def __init__(self, source: Source, stream: IO[bytes]) -> None:
        self._source, self._stream = source, stream
        self.listing = True

    def read(self, size: int = -1) -> bytes:
        if self.listing and size > max(limits.ZIP_LIST_BYTES, self._source.size // 10):
            remedy = N_("This zip holds too many files. Leave out those that are not needed.")
            raise BadInput(Fault(self._source.name, remedy))
        return self._stream.read(size)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)
