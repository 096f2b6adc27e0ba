from functools import cached_property
from typing import Any

import msgspec
from django.db import models
from django.utils import timezone

from panels.audits.models.audit import Audit

# These grow with the audit, so a page that does not show them leaves them unread.
LARGE = {"card_json", "answer_coverage_json", "waves", "findings", "identical"}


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
    findings = models.JSONField(default=list, help_text="The counts of each finding.")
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
