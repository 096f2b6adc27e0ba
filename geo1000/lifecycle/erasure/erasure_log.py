"""What was erased, kept among the files, so that restoring an older database cannot undo it.

Each erasure is an empty file. Its name is a digest, which names nobody to those without the audit.
"""

import re
from hashlib import sha256
from pathlib import Path

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db.models import F

from panels.audits.models import Audit
from panels.core.database.bulk import Among, row_batches
from panels.core.storage import Folder, listed
from panels.fieldwork.models import Assignment, ErasedAnswer, Observation, Participant

FOLDER = "erasures"
ENTRY = re.compile(rf"{FOLDER}/[0-9a-f]{{32}}/[0-9a-f]{{64}}")
LINK = "\nlink of "
ANSWER = "\nanswer "
BATCH = 10_000


def log_erasures(audit: Audit) -> None:
    """Add those that the log lacks."""
    log, erased = _Log(audit), audit.participants.exclude(erased_at=None)
    # A person who was renamed has an earlier pseudonym in a backup, but the same link.
    renamed = Assignment.objects.filter(participant__in=erased).exclude(link_name="")
    links = [LINK + name for name in renamed.values_list("link_name", flat=True)]
    # By digest, since after a restore another answer may fill the place and take its id.
    alone = ErasedAnswer.objects.filter(observation__audit=audit)
    answers = [ANSWER + digest for digest in alone.values_list("observation__digest", flat=True)]
    for known_as in [*erased.values_list("pseudonym", flat=True), *links, *answers]:
        if (name := log.name_of(known_as)) not in log.names:
            default_storage.save(f"{log.folder}/{name}", ContentFile(b""))


def brought_back(audit: Audit) -> list[Participant]:
    """Those whom the log has as erased, and the database does not."""
    log, present = _Log(audit), audit.participants.filter(erased_at=None)
    if not log.names:
        return []
    keys = [
        key
        for batch in row_batches(present, BATCH, "pk", "pseudonym")
        for key, pseudonym in batch
        if log.name_of(pseudonym) in log.names
    ]
    named = present.filter(contact__isnull=False, observations=None, assignments__isnull=False)
    for key, pseudonym, link in named.values_list("pk", "pseudonym", "assignments__link_name"):
        if log.name_of(LINK + (link or pseudonym)) in log.names:
            keys.append(key)
    return list(present.filter(Among(F("pk"), keys)))


def answers_brought_back(audit: Audit) -> list[Observation]:
    log, present = _Log(audit), audit.observations.exclude(product=None).filter(erasure=None)
    if not log.names:
        return []
    keys = [
        key
        for batch in row_batches(present, BATCH, "pk", "digest")
        for key, digest in batch
        if log.name_of(ANSWER + digest) in log.names
    ]
    return list(present.filter(Among(F("pk"), keys)))


def local_folder() -> str:
    """Where the log is, unless the files are in a bucket."""
    return default_storage.path(FOLDER) if isinstance(default_storage, Folder) else ""


def take_over(folder: Path) -> None:
    """Add the entries of another site's log."""
    for entry in folder.glob("*/*"):
        name = f"{FOLDER}/{entry.parent.name}/{entry.name}"
        if ENTRY.fullmatch(name) and not default_storage.exists(name):
            default_storage.save(name, ContentFile(b""))


class _Log:
    def __init__(self, audit: Audit) -> None:
        # After a restore, ids and slugs may be given out again. A ledger's first entry is unique.
        first = audit.ledger.entries.get(sequence=1)
        self.folder, self._salt = f"{FOLDER}/{first.hash[:32]}", first.salt
        self.names = set(listed(self.folder)[1])

    def name_of(self, pseudonym: str) -> str:
        return sha256(f"{self._salt}{pseudonym}".encode()).hexdigest()
