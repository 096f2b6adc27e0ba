"""What a bundle holds, and what its ledger's last entry says of it."""

from typing import Any, TypedDict

from geo1000.publishing.bundle.bag import Digests
from panels.method.digests import digest
from panels.method.study_format.files import role

CARD = "card.json"
LEDGER = "ledger.jsonl"
DESIGN = "design/v{}.json"
TEXTS = "design/texts.json"
TIMESTAMPS = "timestamps/"
REPORT = "report/content.json"
LOGO = "report/logo.{}"
EXCERPTS = "excerpts.json"  # beside the payload, since an erasure takes from it

PUBLISHED = "card.published"
EXPORTED = "evidence.exported"
REPORTED = "report.sealed"
SEALS = (PUBLISHED, EXPORTED, REPORTED)
DESIGN_ENTRIES = ("design.frozen", "design.amended")
SECRET_SEALED = "labels.begun"  # noqa: S105
# The entries whose details a bundle discloses, besides its own.
DISCLOSED = (*DESIGN_ENTRIES, SECRET_SEALED)


class Statement(TypedDict):
    """What a card's page says beside its figures. An export or a report has version 0."""

    site: str
    slug: str
    version: int
    reason: str
    last_wave: int | None
    independently_approved: bool
    loaded: dict[str, Any] | None


class Contents(TypedDict):
    study: Digests
    card: str | None
    designs: list[str]
    others: str


class Seal(Statement, Contents):
    """The details of the ledger's last entry, whose hash is the fingerprint."""


def contents_of(payload: Digests) -> Contents:
    """Every file but the ledger counts in one of these, so that none can be added unnoticed."""
    rest = {name: value for name, value in payload.items() if name != LEDGER}
    designs: list[str] = []
    while found := rest.pop(DESIGN.format(len(designs) + 1), None):
        designs.append(found)
    return {
        "study": {name: rest.pop(name) for name in sorted(rest) if role(name)},
        "card": rest.pop(CARD, None),
        "designs": designs,
        "others": digest(rest),
    }
