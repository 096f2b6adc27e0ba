"""Putting a bundle together in a folder, and sealing it with an entry in the ledger."""

import json
from collections.abc import Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path
from typing import Self
from zipfile import ZIP_DEFLATED, ZipFile

import polars as pl
import rfc8785
from django.db.models import Max, QuerySet
from django.utils.translation import gettext as _

from geo1000.publishing.bundle import layout
from geo1000.publishing.bundle.packing import Packer
from geo1000.publishing.bundle.sealed_texts import seals_texts
from geo1000.publishing.bundle.stored_text import as_bytes, iso_time, text_frame
from geo1000.publishing.disclosure import texts_used
from panels.audits.design.canonical import sealed_texts
from panels.audits.models import Audit
from panels.core.errors import Refused
from panels.core.models import Ledger, LedgerEntry, User
from panels.core.storage import stored_file
from panels.method.card import compute_card
from panels.method.study_format import read_study, write_study
from panels.method.study_format.writing import in_order_of_ids
from panels.tables.source import Source

BATCH = 20_000
ENTRY_BYTES = 300


class Draft(ExitStack):
    """A bundle under way. Its card comes from its own files, as an outsider's will.

    Inside a `with`, add any further files, then `pack` and `seal` it.
    """

    def __init__(self, audit: Audit, last_wave: int | None, folder: Path, *, public: bool) -> None:
        super().__init__()
        self.audit = audit
        self.study, self.designs = audit.study_source.settled_study(last_wave)
        self.zip = folder / "bundle.zip"
        # By their name in the bundle, the names of files in the site's storage.
        self.stored_files: dict[str, str] = {}
        self._payload = folder / "data"
        self._entries_copied = 0
        write_study(in_order_of_ids(self.study), self._payload, public=public)
        self.card_json = json.dumps(compute_card(read_study(self._payload, admitted=True)))
        self.new_file(layout.CARD).write_text(self.card_json, "utf-8")
        for version in self.designs:
            canonical = rfc8785.dumps(version.design)
            self.new_file(layout.DESIGN.format(version.number)).write_bytes(canonical)
        if self.designs and seals_texts(self.designs[0].design):
            self._add_texts(last_wave if public else None)
        for stamp in audit.timestamps.filter(design__in=self.designs).select_related("design"):
            self.new_file(layout.TIMESTAMPS + stamp.file_name).write_bytes(stamp.token)

    def __enter__(self) -> Self:
        archive = ZipFile(self.zip, "w", ZIP_DEFLATED, compresslevel=1)
        self._packer = Packer(self.enter_context(archive))
        self._zipper = ThreadPoolExecutor(1)
        self.callback(self._zipper.shutdown, cancel_futures=True)
        self._zipped: dict[Path, Future[None]] = {}
        return self

    def _add_texts(self, last_wave: int | None) -> None:
        """The team gets them all."""
        audit, versions = self.audit, self.designs
        texts = (
            texts_used(audit, versions, last_wave) if last_wave else sealed_texts(audit, versions)
        )
        self.new_file(layout.TEXTS).write_text(json.dumps(texts, ensure_ascii=False), "utf-8")

    def new_file(self, name: str) -> Path:
        path = self._payload / name
        path.parent.mkdir(parents=True, exist_ok=True)
        return path

    def add_file(self, name: str, content: Iterable[bytes]) -> None:
        """It is zipped on another core while the next one is made."""
        with (path := self.new_file(name)).open("xb") as file:
            file.writelines(content)
        self._zip(path)

    def _zip(self, path: Path) -> None:
        if path not in self._zipped:
            name = path.relative_to(self._payload).as_posix()
            self._zipped[path] = self._zipper.submit(self._packer.add, name, Source.at(path))

    def pack(self) -> None:
        """Zip all but the ledger's end, so that little is left to do once the ledger is locked."""
        for path in sorted(filter(Path.is_file, self._payload.rglob("*"))):
            self._zip(path)
        for zipped in self._zipped.values():
            zipped.result()
        for name, stored_as in self.stored_files.items():
            self._packer.add(name, stored_file(stored_as), compress=False)
        size = Ledger.objects.get(pk=self.audit.ledger_id).length * ENTRY_BYTES
        self._ledger_file = self.enter_context(ExitStack())
        self._write = self._ledger_file.enter_context(self._packer.writing(layout.LEDGER, size))
        self._copy_ledger()

    def seal(self, kind: str, statement: layout.Statement, *, actor: User | None) -> LedgerEntry:
        """Finishes the zip, inside a transaction that has locked the audit."""
        if self.audit.versions.count() != len(self.designs):
            raise Refused(_("The design was amended just now. Try again."))
        contents = layout.contents_of(self._packer.digests)
        entry = self.audit.log(kind, actor=actor, **statement, **contents)
        self._copy_ledger(entry.sequence)
        self._ledger_file.close()
        self._packer.finish(entry.hash)
        self.close()
        return entry

    def _copy_ledger(self, seal: int | None = None) -> None:
        """The entries that are new since the last call."""
        entries = LedgerEntry.objects.filter(ledger=self.audit.ledger_id)
        last = entries.aggregate(last=Max("sequence", default=0))["last"]
        for start in range(self._entries_copied, last, BATCH):
            batch = entries.filter(sequence__gt=start, sequence__lte=min(start + BATCH, last))
            self._write(_ledger_lines(batch, seal))
        self._entries_copied = last


def _ledger_lines(entries: QuerySet[LedgerEntry], seal: int | None) -> bytes:
    """A JSON object for each. Only its details could hold a sign that JSON escapes."""
    rows = text_frame(entries, ["sequence", "at", "kind", "digest", "hash"])
    sequence = pl.col("sequence")
    disclosed = rows.filter((sequence == str(seal)) | pl.col("kind").is_in(layout.DISCLOSED))
    details = entries.values("actor", "details", "salt")
    endings = {
        number: ", " + json.dumps(details.get(sequence=number)).removeprefix("{")
        for number in disclosed["sequence"]
    }
    line = pl.concat_str(
        pl.lit('{"sequence": ') + sequence,
        pl.lit(', "at": "') + iso_time(pl.col("at")),
        *(f'", "{name}": "' + pl.col(name).fill_null("") for name in ("kind", "digest", "hash")),
        pl.lit('"'),
        sequence.replace_strict(endings, default="}", return_dtype=pl.String),
    )
    return as_bytes(rows.select(line), "\n")
