from django.db import models
from django.utils import timezone

from panels.audits.models import Audit, Wave
from panels.core.codes import choices
from panels.core.database.guards import NO_UPDATE, Guard, fixed_except
from panels.fieldwork.models.slot import Assignment
from panels.method.vocabulary import Panel


class EntryLink(models.Model):
    """The address to which a recruitment vendor sends everyone for one cell."""

    audit = models.ForeignKey(Audit, models.PROTECT, related_name="entry_links")
    wave = models.ForeignKey(Wave, models.PROTECT, related_name="+")
    panel = models.CharField(max_length=12, choices=choices(Panel))
    country = models.CharField(max_length=2)
    language = models.CharField(max_length=35)
    revoked_at = models.DateTimeField(null=True)

    guards = fixed_except("revoked_at")

    class Meta:
        constraints = [
            models.UniqueConstraint(
                "wave",
                "panel",
                "country",
                "language",
                condition=models.Q(revoked_at=None),
                name="one_entry_link_for_a_cell",
            )
        ]

    def __str__(self) -> str:
        return f"{self.panel} {self.country} {self.language}"


class Claim(models.Model):
    """A vendor's participant took a place. An erasure removes the row, and the id with it."""

    audit = models.ForeignKey(Audit, models.PROTECT, related_name="+", db_index=False)
    assignment = models.ForeignKey(Assignment, models.PROTECT, related_name="claims")
    link_version = models.PositiveIntegerField()
    vendor_id = models.CharField(max_length=100)
    device = models.CharField(max_length=64, help_text="A digest of the browser's secret.")
    claimed_at = models.DateTimeField(default=timezone.now)
    expired = models.BooleanField(default=False)

    guards = (Guard("UPDATE", NO_UPDATE.message, mutable=("expired",)),)

    class Meta:
        constraints = [models.UniqueConstraint("audit", "vendor_id", name="an_id_arrives_once")]

    def __str__(self) -> str:
        return self.vendor_id
