"""Putting a bundle together in a folder, and sealing it with an entry in the ledger."""

import json
from dataclasses import replace
from pathlib import Path
from typing import IO, Any

import rfc8785
from django.utils.translation import gettext as _

from geo1000.cards.bundle import layout
from geo1000.cards.bundle.bag import Digests, digest_of, write_bag
from geo1000.cards.figures.compute import compute_card
from panels.audits.models import Audit, DesignVersion
from panels.core.errors import Refused
from panels.core.models import LedgerEntry, User
from panels.method.source import Source
from panels.method.study import Study
from panels.method.study_format import read_study, write_study

BATCH = 2000


def in_order_of_ids(study: Study) -> Study:
    """The order of arrival would say something about who is who."""
    return replace(study, observations=study.observations.sort("id"))


class Draft:
    """A bundle under way. Its card comes from its own files, as an outsider's will."""

    def __init__(
        self,
        audit: Audit,
        study: Study,
        designs: list[DesignVersion],
        folder: Path,
        *,
        public: bool,
    ) -> None:
        self.audit, self.folder, self.designs = audit, folder, designs
        self.payload: dict[str, Path] = {}
        self._digests: Digests = {}
        self._entries = 0
        write_study(in_order_of_ids(study), folder, public=public)
        self.payload.update((path.name, path) for path in folder.iterdir())
        self.card_json = json.dumps(compute_card(read_study(folder)))
        self.new_file(layout.CARD).write_text(self.card_json, "utf-8")
        for version in designs:
            canonical = rfc8785.dumps(version.design)
            self.new_file(layout.DESIGN.format(version.number)).write_bytes(canonical)
        for stamp in audit.timestamps.filter(design__in=designs).select_related("design"):
            self.new_file(layout.TIMESTAMPS + stamp.file_name).write_bytes(stamp.token)
        self.new_file(layout.LEDGER).touch()

    def new_file(self, name: str) -> Path:
        path = self.payload[name] = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        return path

    def prepare(self) -> None:
        """Do the slow part of sealing, before any lock is taken."""
        self._copy_ledger()
        self._digests = {
            name: digest_of(Source.at(path))
            for name, path in self.payload.items()
            if name != layout.LEDGER
        }

    def seal(self, kind: str, statement: layout.Statement, *, actor: User | None) -> LedgerEntry:
        """Inside a transaction that has locked the audit."""
        if self.audit.versions.count() != len(self.designs):
            raise Refused(_("The design was amended just now. Try again."))
        entry = self.audit.log(kind, actor=actor, **statement, **layout.contents_of(self._digests))
        self._copy_ledger(entry.sequence)
        return entry

    def pack(self, entry: LedgerEntry, target: IO[bytes]) -> None:
        ledger = {layout.LEDGER: digest_of(Source.at(self.payload[layout.LEDGER]))}
        write_bag(self.payload, self._digests | ledger, entry.hash, target)

    def _copy_ledger(self, last: int | None = None) -> None:
        entries = LedgerEntry.objects.filter(ledger=self.audit.ledger_id).order_by("sequence")
        if last:
            entries = entries.filter(sequence__lte=last)
        with self.payload[layout.LEDGER].open("a", encoding="utf-8", newline="\n") as file:
            while batch := list(entries.filter(sequence__gt=self._entries)[:BATCH]):
                file.writelines(f"{json.dumps(_line(entry, last))}\n" for entry in batch)
                self._entries = batch[-1].sequence


def _line(entry: LedgerEntry, last: int | None) -> dict[str, Any]:
    if entry.sequence == last or entry.kind in layout.DESIGN_ENTRIES:
        return {**entry.link, "actor": entry.actor_id, "details": entry.details, "salt": entry.salt}
    return {**entry.link}
