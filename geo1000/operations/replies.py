"""The part of `geo1000 check` that covers what came with each reply of a model."""

from collections.abc import Iterator

from django.db.models import F

from panels.audits.models import Audit
from panels.collecting.models import RawReply, Receipt
from panels.core.database.bulk import Among, row_batches
from panels.core.database.primary_keys import PRIMARY_KEY
from panels.fieldwork.models import Observation

ENTRIES = 20


def receipts_and_raw_replies(audit: Audit) -> Iterator[str]:
    receipts = Receipt.objects.filter(lane__run__audit=audit)
    # Counted before the ledger is read, since both may grow meanwhile.
    unaccounted = receipts.count()
    entries = audit.ledger.entries.filter(kind="replies.kept")
    for batch in row_batches(entries, ENTRIES, "sequence", "details"):
        logged = {key: digest for _place, details in batch for key, digest in _digests(details)}
        unaccounted -= len(logged)
        stored = dict(receipts.filter(Among(F("pk"), list(logged))).values_list("pk", "digest"))
        raws = RawReply.objects.filter(Among(F("receipt"), list(stored)))
        sealed = {raw.pk: raw.digest for raw in raws}
        for key, digest in logged.items():
            if stored.get(key) != digest:
                yield f"The receipt with id {key} is missing, or is not the one in the ledger."
        unlike = [key for key, digest in stored.items() if sealed.get(key) != digest]
        whole = Observation.objects.filter(receipts__in=unlike).exclude(Observation.ERASED)
        for code in whole.values_list("code", flat=True):
            yield f"A raw reply of observation {code!r} is missing or altered."
    if unaccounted > 0:
        yield f"Receipts that are not in the ledger: {unaccounted}."


def _digests(details: object) -> list[tuple[int, object]]:
    """An altered entry can hold anything."""
    digests = details.get("digests") if isinstance(details, dict) else None
    pairs = digests.items() if isinstance(digests, dict) else ()
    return [(int(key), digest) for key, digest in pairs if PRIMARY_KEY.fullmatch(key)]
