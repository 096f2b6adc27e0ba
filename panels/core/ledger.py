"""Writing to a hash-chained ledger."""

import secrets
from typing import Any

from django.utils import timezone

from panels.core.models import Ledger, LedgerEntry, User
from panels.method.digests import digest, link_hash


def append(ledger_id: int, kind: str, actor: User | None, details: dict[str, Any]) -> LedgerEntry:
    """Add an entry inside the caller's transaction, whose last lock this must be."""
    ledger = Ledger.objects.select_for_update(no_key=True).get(pk=ledger_id)
    salt = secrets.token_hex(16)
    entry = LedgerEntry(
        ledger=ledger,
        sequence=ledger.length + 1,
        at=timezone.now(),
        kind=kind,
        actor=actor,
        details=details,
        salt=salt,
        digest=digest({"actor": actor.pk if actor else None, "details": details}, salt),
    )
    entry.hash = link_hash(ledger.head, entry.sequence, entry.stamp, kind, entry.digest)
    entry.save()
    Ledger.objects.filter(pk=ledger_id).update(length=entry.sequence, head=entry.hash)
    return entry
