"""An answer as it is stored, searched and compared. Imports run this for each row."""

import secrets
from collections.abc import Sequence
from hashlib import sha256
from typing import NamedTuple

import msgspec

from panels.tables.spelling import fold, loose

# Different people get the same short answer, such as a refusal, in good faith.
SHORTEST_REUSE = 80
# For lists of strings this is the canonical JSON of `panels.method.digests`.
_canonical = msgspec.json.Encoder(enc_hook=str).encode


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
    folded = fold(answer)
    likeness = None
    if len(encoded := folded.encode()) >= SHORTEST_REUSE:
        likeness = int.from_bytes(sha256(encoded).digest()[:8], signed=True)
    searched = folded if answer.isascii() else loose(answer)
    row = TextRow(prompt, answer, list(links), salt, searched, likeness)
    return row, digest_of_text(prompt, answer, links, files, salt)


def digest_of_text(
    prompt: str, answer: str, links: Sequence[str], files: Sequence[str], salt: str
) -> str:
    return sha256(salt.encode() + _canonical([prompt, answer, links, sorted(files)])).hexdigest()
