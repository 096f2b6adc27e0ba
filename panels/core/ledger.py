"""Writing to a hash-chained ledger, and checking one."""

import json
import secrets
from collections.abc import Callable
from datetime import datetime
from typing import Any

from django.db.models import F, QuerySet
from django.utils import timezone

from panels.core.database.prepared import insert, prepared, update
from panels.core.models import Ledger, LedgerEntry, User
from panels.method.digests import GENESIS, digest, link_hash, stamp_of

BATCH = 2000
SEALED = ("sequence", "at", "kind", "actor_id", "details", "salt")


def append(ledger_id: int, kind: str, actor: User | None, details: dict[str, Any]) -> LedgerEntry:
    """Add an entry inside the caller's transaction, whose last lock this must be."""
    [ledger] = _lock(ledger_id)
    entry = LedgerEntry(
        ledger=ledger,
        sequence=ledger.length + 1,
        at=timezone.now(),
        kind=kind,
        actor=actor,
        details=details,
        salt=secrets.token_hex(16),
    )
    entry.digest, entry.hash = _seal(ledger.head, *(getattr(entry, name) for name in SEALED))
    insert(entry)
    update(ledger, length=entry.sequence, head=entry.hash)
    return entry


@prepared
def _lock(ledger_id: int) -> QuerySet[Ledger]:
    return Ledger.objects.select_for_update(no_key=True).filter(pk=ledger_id)


def first_altered(ledger: Ledger, report: Callable[[float], None] = lambda _: None) -> int | None:
    """The first entry that is missing, or differs from what the chain and its head say of it."""
    head = GENESIS
    for start in range(1, ledger.length + 1, BATCH):
        report(start / ledger.length)
        places = range(start, min(start + BATCH, ledger.length + 1))
        batch = ledger.entries.filter(sequence__range=(places[0], places[-1]))
        entries = {row[2]: row for row in batch.values_list("digest", "hash", *SEALED)}
        for place in places:
            entry = entries.get(place)
            if entry is None or entry[:2] != _seal(head, *entry[2:]):
                return place
            head = entry[1]
    if head != ledger.head:
        return max(ledger.length, 1)
    # Compared in one statement, since the ledger may have grown meanwhile.
    beyond = ledger.entries.filter(sequence__gt=ledger.length).filter(
        sequence__gt=F("ledger__length")
    )
    return beyond.order_by("sequence").values_list("sequence", flat=True).first()


def _seal(
    previous: str, place: int, at: datetime, kind: str, actor: int | None, details: Any, salt: str
) -> tuple[str, str]:
    """The digest and the hash that an entry should have."""
    try:
        private = digest({"actor": actor, "details": details}, salt)
    except ValueError:
        # PostgreSQL gives 1e21 back as an integer; to canonical JSON every number is a float.
        details = json.loads(json.dumps(details), parse_int=float)
        private = digest({"actor": actor, "details": details}, salt)
    return private, link_hash(previous, place, stamp_of(at), kind, private)
