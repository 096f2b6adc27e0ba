from collections.abc import Mapping
from functools import cached_property
from hashlib import sha256
from typing import Any

import msgspec
from django.db import models, transaction
from django.utils import timezone

from panels.audits.models.audit import Audit
from panels.core.database.bulk import Among

# These grow with the audit, so a page that does not show them leaves them unread.
LARGE = {"card_json", "answer_coverage_json", "waves", "identical"}
WHOLE_AUDIT = 0  # stands for the wave of a part that belongs to none
PARTS_AT_ONCE = 100

Parts = Mapping[tuple[int, str], Any]  # by wave and key: bytes, or whatever JSON can hold


class Snapshots(models.Manager["Snapshot"]):
    def of(self, audit: Audit, *large: str) -> models.QuerySet["Snapshot"]:
        """None or one. A large field that is not named here is read only if it is used."""
        return self.filter(audit=audit).defer(*LARGE - {*large}).select_related("audit__ledger")


class Snapshot(models.Model):
    """An audit's latest figures. They are derived, and can be computed again at any time."""

    audit = models.OneToOneField(Audit, models.PROTECT, primary_key=True)
    ledger_length = models.PositiveBigIntegerField(default=0)
    computed_at = models.DateTimeField(null=True)
    due_at = models.DateTimeField(default=timezone.now)
    # Text, since PostgreSQL's JSON type would reorder the keys.
    card_json = models.TextField(default="null")
    answer_coverage_json = models.TextField(default="null")
    waves = models.JSONField(default=dict, help_text="The scores of each wave alone.")
    identical = models.JSONField(default=dict, help_text="By wave, answers that repeat a text.")
    # The little that the home page needs of the card, which can run to megabytes.
    to_do = models.JSONField(default=dict)
    # An Arrow file, since a page cannot afford to parse tens of thousands of cells.
    funnel_file = models.BinaryField(default=bytes)

    objects = Snapshots()

    def __str__(self) -> str:
        return f"{self.audit_id} at {self.ledger_length}"

    @cached_property
    def card(self) -> Any:
        """None until the first recompute."""
        return msgspec.json.decode(self.card_json)

    @property
    def stale(self) -> bool:
        return self.ledger_length < self.audit.ledger.length


class SnapshotParts(models.Manager["SnapshotPart"]):
    def read(self, audit: Audit, name: str, wave: int = WHOLE_AUDIT, key: str = "") -> Any:
        """None if there is no such part."""
        data = self.file(audit, name, wave, key)
        return None if data is None else msgspec.json.decode(data)

    def file(self, audit: Audit, name: str, wave: int = WHOLE_AUDIT, key: str = "") -> bytes | None:
        found = self.filter(audit=audit, name=name, wave=wave, key=key)
        return next(map(bytes, found.values_list("data", flat=True)), None)

    def outdated(self, audit: Audit, name: str, basis: Mapping[int, str]) -> list[int]:
        """The waves whose parts were not computed from what these fingerprints stand for."""
        kept = dict(self.filter(audit=audit, name=name).values_list("wave", "basis"))
        return [wave for wave, fingerprint in basis.items() if kept.get(wave) != fingerprint]

    @transaction.atomic
    def keep(
        self, audit: Audit, name: str, parts: Parts, basis: Mapping[int, str] | None = None
    ) -> None:
        """In place of all parts of this name, but for those of a wave whose `basis` still holds."""
        basis, named = basis or {}, self.filter(audit=audit, name=name)
        list(Snapshot.objects.filter(audit=audit).select_for_update().values_list("pk"))
        new = {}
        for (wave, key), part in parts.items():
            data = part if isinstance(part, bytes) else msgspec.json.encode(part)
            new[wave, key, basis.get(wave) or sha256(data).hexdigest()] = data
        gone = [
            pk
            for pk, wave, key, was in named.values_list("pk", "wave", "key", "basis")
            if new.pop((wave, key, was), None) is None and basis.get(wave) != was
        ]
        named.filter(Among(models.F("pk"), gone)).delete()
        self.bulk_create(
            (
                SnapshotPart(audit=audit, name=name, wave=wave, key=key, basis=was, data=data)
                for (wave, key, was), data in new.items()
            ),
            PARTS_AT_ONCE,
        )


class SnapshotPart(models.Model):
    """What one page needs of one wave, so that it costs no more as waves are added.

    Like the snapshot it is derived. It holds no text that could need erasing.
    """

    audit = models.ForeignKey(Audit, models.PROTECT, related_name="+", db_index=False)
    name = models.CharField(max_length=30)
    wave = models.PositiveSmallIntegerField()
    key = models.TextField(blank=True)
    basis = models.CharField(max_length=64, help_text="A fingerprint of what it was computed from.")
    data = models.BinaryField()

    objects = SnapshotParts()

    class Meta:
        constraints = [
            models.UniqueConstraint("audit", "name", "wave", "key", name="one_part_in_a_place")
        ]

    def __str__(self) -> str:
        return f"{self.name} {self.wave} {self.key}"
