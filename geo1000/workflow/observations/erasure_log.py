"""Who was erased, kept among the files, so that restoring an older database cannot undo it.

Each erasure is an empty file. Its name is a digest, which names nobody to those without the audit.
"""

from collections.abc import Iterator
from hashlib import sha256

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage

from panels.audits.models import Audit
from panels.core.database.bulk import row_batches
from panels.core.storage import listed
from panels.fieldwork.models import Participant

FOLDER = "erasures"
BATCH = 10_000


def log_erasures(audit: Audit) -> None:
    """Add those that the log lacks."""
    log = _Log(audit)
    for pseudonym in audit.participants.exclude(erased_at=None).values_list("pseudonym", flat=True):
        if (name := log.name_of(pseudonym)) not in log.names:
            default_storage.save(f"{log.folder}/{name}", ContentFile(b""))


def brought_back(audit: Audit) -> Iterator[Participant]:
    """Those whom the log has as erased, and the database does not."""
    log = _Log(audit)
    if log.names:
        present = audit.participants.filter(erased_at=None)
        for batch in row_batches(present, BATCH, "pk", "pseudonym"):
            keys = [key for key, pseudonym in batch if log.name_of(pseudonym) in log.names]
            yield from present.filter(pk__in=keys)


class _Log:
    def __init__(self, audit: Audit) -> None:
        # After a restore, ids and slugs may be given out again. A ledger's first entry is unique.
        first = audit.ledger.entries.get(sequence=1)
        self.folder, self._salt = f"{FOLDER}/{first.hash[:32]}", first.salt
        self.names = set(listed(self.folder)[1])

    def name_of(self, pseudonym: str) -> str:
        return sha256(f"{self._salt}{pseudonym}".encode()).hexdigest()
