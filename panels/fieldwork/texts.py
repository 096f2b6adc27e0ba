"""An answer as it is stored, searched and compared."""

import json
import secrets
from collections.abc import Sequence
from hashlib import sha256
from typing import NamedTuple

from django.db.models import Exists, F, OuterRef, QuerySet

from panels.fieldwork.models import Evidence, Observation, ObservationText
from panels.tables.spelling import fold, loose

# Different people get the same short answer, such as a refusal, in good faith.
SHORTEST_REUSE = 80
# For lists of strings this is the canonical JSON of `panels.method.digests`, several times faster.
_canonical = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode


class TextRow(NamedTuple):
    """The columns of `ObservationText`."""

    prompt: str
    answer: str
    links: list[str]
    salt: str
    folded: str
    likeness: int | None


def seal(
    prompt: str, answer: str, links: Sequence[str] = (), files: Sequence[str] = (), salt: str = ""
) -> tuple[TextRow, str]:
    """An observation's text row and its salted digest, which also covers the digests in `files`.

    Give the stored `salt` to check a stored digest.
    """
    salt = salt or secrets.token_hex(16)
    content = _canonical([prompt, answer, links, sorted(files)])
    folded = fold(answer)
    likeness = None
    if len(encoded := folded.encode()) >= SHORTEST_REUSE:
        likeness = int.from_bytes(sha256(encoded).digest()[:8], signed=True)
    searched = folded if answer.isascii() else loose(answer)
    row = TextRow(prompt, answer, list(links), salt, searched, likeness)
    return row, sha256((salt + content).encode()).hexdigest()


def containing(observations: QuerySet[Observation], words: str) -> QuerySet[Observation]:
    return observations.filter(text__folded__contains=loose(words))


def with_reuse_flags(observations: QuerySet[Observation]) -> QuerySet[Observation]:
    """Adds `reused_text` and `reused_screenshot`: someone else in the audit sent the same."""
    # With "+ 0" no index fits, so the planner cannot start from an audit that it takes for small.
    texts = (
        ObservationText.objects.alias(audit=F("observation__audit") + 0)
        .filter(likeness=OuterRef("text__likeness"), audit=OuterRef("audit"))
        .exclude(observation__participant=OuterRef("participant"))
    )
    same_file = Evidence.objects.filter(audit=OuterRef("audit"), digest=OuterRef("digest")).exclude(
        observation__participant=OuterRef("observation__participant")
    )
    files = Evidence.objects.filter(Exists(same_file), observation=OuterRef("pk"))
    return observations.annotate(reused_text=Exists(texts), reused_screenshot=Exists(files))
