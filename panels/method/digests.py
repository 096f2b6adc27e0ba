"""Digests of data, and the hash chain of a ledger."""

from collections.abc import Iterable
from datetime import UTC, datetime
from hashlib import file_digest, sha256
from typing import Any, TypedDict

import rfc8785

GENESIS = "0" * 64


class Link(TypedDict):
    """What is public of a ledger entry."""

    sequence: int
    at: str
    kind: str
    digest: str
    hash: str


def digest(data: Any, salt: str = "") -> str:
    """SHA-256 of the salt followed by the data's canonical JSON (RFC 8785)."""
    return sha256(salt.encode() + rfc8785.dumps(data)).hexdigest()


def digest_of_stream(stream: Any) -> str:
    """SHA-256 of a file that was just opened, which is left to be read again."""
    found = file_digest(stream, "sha256").hexdigest()
    stream.seek(0)
    return found


def stamp_of(at: datetime) -> str:
    """A time as the chain holds it."""
    return at.astimezone(UTC).isoformat(timespec="microseconds")


def link_hash(previous: str, sequence: int, at: str, kind: str, details_digest: str) -> str:
    return digest([previous, sequence, at, kind, details_digest])


def first_broken(chain: Iterable[Link]) -> int | None:
    """The place, from 1, of the first entry that does not follow from the one before it."""
    previous = GENESIS
    for place, link in enumerate(chain, start=1):
        expected = link_hash(previous, place, link["at"], link["kind"], link["digest"])
        if (link["sequence"], link["hash"]) != (place, expected):
            return place
        previous = expected
    return None
