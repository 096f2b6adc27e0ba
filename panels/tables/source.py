"""A named file to read, wherever it is kept."""

import codecs
import errno
import gzip
import io
import re
import zlib
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, replace
from itertools import chain, islice
from pathlib import Path
from typing import IO, Self
from zipfile import BadZipFile

from panels.tables import limits
from panels.tables.faults import N_, BadInput, Fault, Phrase

BLOCK_BYTES = 4 * limits.MB
GZIP_MARK = b"\x1f\x8b"
ZIP_MARK = b"PK\x03\x04"
START_BYTES = 200
SAMPLE_LINES = 1_000
UTF16_START = re.compile(rb"\xff\xfe|\xfe\xff|.?\x00", re.DOTALL)
CELL_BORDER = re.compile(rb"[,;\t\r\n]")
ENCODINGS = (
    *("utf-8", "cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp1255", "cp1256", "cp1257"),
    *("cp1258", "cp874", "cp932", "cp949", "gb18030", "big5hkscs"),
)
UNSHARED = re.compile(r"[^\x00-\x7fÄÖÜÇÉäöüçéß]")
WORDS_SHOWN = 6
LONGEST_WORD = 20
NOT_TEXT = N_("This is not text in one encoding. Save it as UTF-8, or a table as XLSX.")
DAMAGED = N_("This file is damaged or cut short. Save or download it again.")
TOO_TIGHTLY_PACKED = Phrase(
    N_("This unpacks to more than %(limit)s times its size. Unpack it, or save it as plain CSV."),
    limit=limits.UNPACKED_PER_BYTE,
)


@dataclass(frozen=True)
class CodePage:
    encoding: str
    sample: bytes

    def words(self, encoding: str = "") -> list[str]:
        """A few words that show whether an encoding, by default this one, is right."""
        found = self.sample.decode(encoding or self.encoding, "replace").split()
        telling = dict.fromkeys(word[:LONGEST_WORD] for word in found if not word.isascii())
        # The letters of Western Europe are the same in several code pages, so others come first.
        return sorted(telling, key=lambda word: not UNSHARED.search(word))[:WORDS_SHOWN]

    def others(self) -> dict[str, list[str]]:
        """The words in each other encoding that has letters for them."""
        readings = {name: self.words(name) for name in ENCODINGS if name != self.encoding}
        return {
            name: words
            for name, words in readings.items()
            if "\N{REPLACEMENT CHARACTER}" not in "".join(words)
        }


@dataclass(frozen=True)
class Source:
    name: str
    size: int
    opener: Callable[[], AbstractContextManager[IO[bytes]]]
    limit: int = limits.FILE_BYTES  # also once unpacked
    encoding: str | None = None  # where a person has named it
    sheet: str | None = None  # of a workbook, likewise
    allowance: int | None = None  # what it may unpack to, where its own size does not decide
    # Published or stored already. Its figures must stand, so no later refusal applies to it.
    admitted: bool = False

    @classmethod
    def at(cls, path: Path) -> Self:
        with damage_reported(str(path)):
            return cls(str(path), path.stat().st_size, lambda: path.open("rb"))

    @classmethod
    def upload(cls, name: str, content: bytes, limit: int = limits.FILE_BYTES) -> Self:
        return cls(name, len(content), lambda: io.BytesIO(content), limit)

    @property
    def most_unpacked(self) -> int:
        return self.allowance or limits.most_unpacked(self.size)

    def check_unpacked(self, size: int, packed: int | None = None) -> None:
        """`packed` is how much of the file it took to give that size; by default, all of it."""
        limits.check_size(self.name, size, self.limit)
        if size > (self.allowance or limits.most_unpacked(packed or self.size)):
            raise BadInput(Fault(self.name, TOO_TIGHTLY_PACKED))

    def check_rows(self, count: int) -> None:
        limits.check_rows(self.name, count)
        if count * limits.UNPACKED_PER_ROW > self.most_unpacked:
            remedy = N_("This unpacks to more rows than it has bytes. Save it as plain CSV.")
            raise BadInput(Fault(self.name, remedy))

    def start(self) -> bytes:
        """The first bytes, which tell what kind of file it is."""
        return next(self._unpacked(START_BYTES), b"")

    def blocks(self) -> Iterator[bytes]:
        return self._unpacked(BLOCK_BYTES, counted=True)

    def _unpacked(self, block_bytes: int, *, counted: bool = False) -> Iterator[bytes]:
        limits.check_size(self.name, self.size, self.limit)
        with damage_reported(self.name), self.opener() as stream:
            packed = stream.read(len(GZIP_MARK)) == GZIP_MARK
            stream.seek(0)
            if packed and counted:
                # Counted to its end first, since a reader keeps what it is given.
                with gzip.GzipFile(fileobj=stream) as content:
                    while content.read(block_bytes):
                        self.check_unpacked(content.tell(), stream.tell())
                stream.seek(0)
            read = gzip.GzipFile(fileobj=stream).read if packed else stream.read
            size = 0
            while block := read(block_bytes):
                size += len(block)
                limits.check_size(self.name, size, self.limit)
                yield block

    def utf8_blocks(self) -> Iterator[bytes]:
        """The content in UTF-8. ASCII says nothing of the encoding, so it passes straight on."""
        blocks = self.blocks()
        for block in blocks:
            if _is_ascii(block):
                yield block
            else:
                with damage_reported(self.name):
                    yield from self._recoded(block + next(blocks, b""), blocks)

    def line_blocks(self) -> Iterator[bytes]:
        """As `utf8_blocks`, with each block ending where a line does."""
        pending = b""
        for block in self.utf8_blocks():
            pending += block
            # A carriage return at the very end may be half of a line break.
            if end := max(pending.rfind(b"\n"), pending.rfind(b"\r", 0, -1)) + 1:
                yield pending[:end]
                pending = pending[end:]
            if len(pending) > limits.ROW_BYTES:
                raise BadInput(Fault(self.name, limits.LONG_ROW))
        if pending:
            yield pending

    def text(self) -> str:
        with damage_reported(self.name):
            return b"".join(self.utf8_blocks()).decode()

    def code_page(self) -> CodePage | None:
        """For text that is not Unicode, where only a person can be sure of the encoding."""
        first = self._first_not_ascii()
        detected = _detect(first) if first else None
        if detected is None or (detected.startswith("utf") and not self.encoding):
            return None
        return CodePage(self.encoding or detected, _sample(first))

    def unless_unicode(self, encoding: str | None) -> Self:
        """For one encoding named for several files, of which some may be in Unicode."""
        first = self._first_not_ascii() if encoding else b""
        if not first or (_detect(first) or "").startswith("utf"):
            return self
        return replace(self, encoding=encoding)

    def _first_not_ascii(self) -> bytes:
        if self.start().startswith(ZIP_MARK):
            return b""
        blocks = self.blocks()
        return next((block + next(blocks, b"") for block in blocks if not _is_ascii(block)), b"")

    def _recoded(self, first: bytes, rest: Iterator[bytes]) -> Iterator[bytes]:
        encoding = self.encoding or _detect(first)
        if encoding is None:
            raise BadInput(Fault(self.name, NOT_TEXT))
        if encoding.startswith("utf-8"):
            yield first.removeprefix(codecs.BOM_UTF8)
            yield from rest
        else:
            # A block can treble in UTF-8, and two at once would pass for a row that is too long.
            blocks = chain([first[:BLOCK_BYTES], first[BLOCK_BYTES:]], rest)
            texts = codecs.iterdecode(blocks, encoding)
            yield from (text.encode() for text in texts)


def _is_ascii(block: bytes) -> bool:
    return block.isascii() and not UTF16_START.match(block)


def _detect(block: bytes) -> str | None:
    import chardet

    # Among all encodings, tables from Turkish Windows are sometimes taken for classic Mac ones.
    era = chardet.EncodingEra.MODERN_WEB
    found = chardet.detect(_sample(block), encoding_era=era, prefer_superset=True)["encoding"]
    return found and codecs.lookup(found).name


def _sample(block: bytes) -> bytes:
    """The cells that tell encodings apart. A table's codes and English would drown them out."""
    if UTF16_START.match(block):
        return block
    lines = islice((line for line in block.splitlines() if not line.isascii()), SAMPLE_LINES)
    cells = dict.fromkeys(CELL_BORDER.split(b"\n".join(lines)))
    return b" ".join(cell for cell in cells if not cell.isascii())


@contextmanager
def damage_reported(name: str) -> Iterator[None]:
    try:
        yield
    except UnicodeError:
        raise BadInput(Fault(name, NOT_TEXT)) from None
    except (BadZipFile, gzip.BadGzipFile, EOFError, zlib.error, NotImplementedError):
        raise BadInput(Fault(name, DAMAGED)) from None
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT):  # the fault of where it is copied to
            raise
        remedy = N_("This cannot be opened: %(reason)s.")
        raise BadInput(Fault(name, Phrase(remedy, reason=error.strerror or error))) from None
