from django.conf import settings
from django.db import models

from panels.core.database.guards import APPEND_ONLY, NO_DELETE, Guard
from panels.method.digests import GENESIS, Link, stamp_of


class Ledger(models.Model):
    """The chain's head. It has its own row, so that locking it never meets a lock on the audit."""

    length = models.PositiveBigIntegerField(default=0)
    head = models.CharField(max_length=64, default=GENESIS)

    guards = (
        NO_DELETE,
        Guard("UPDATE", "A ledger only grows.", when="NEW.length <> OLD.length + 1"),
    )

    def __str__(self) -> str:
        return self.head


class LedgerEntry(models.Model):
    ledger = models.ForeignKey(Ledger, models.PROTECT, related_name="entries", db_index=False)
    sequence = models.PositiveBigIntegerField()
    at = models.DateTimeField()
    kind = models.CharField(max_length=60)
    digest = models.CharField(max_length=64)
    hash = models.CharField(max_length=64)
    # The rest is private: the chain holds only its salted digest.
    actor = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+", db_index=False
    )
    details = models.JSONField()
    salt = models.CharField(max_length=32)

    guards = APPEND_ONLY

    class Meta:
        constraints = [models.UniqueConstraint("ledger", "sequence", name="one_entry_in_a_place")]

    def __str__(self) -> str:
        return f"{self.sequence} {self.kind}"

    @property
    def stamp(self) -> str:
        return stamp_of(self.at)

    @property
    def link(self) -> Link:
        return Link(
            sequence=self.sequence,
            at=self.stamp,
            kind=self.kind,
            digest=self.digest,
            hash=self.hash,
        )
