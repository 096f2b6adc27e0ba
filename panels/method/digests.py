"""Digests of data, and the hash chain of a ledger."""

from collections.abc import Iterable
from datetime import UTC, datetime
from hashlib import file_digest, sha256
from typing import Any, TypedDict

import msgspec
import rfc8785

GENESIS = "0" * 64
LARGEST_EXACT = 2**53 - 1

_encode = msgspec.json.Encoder(order="sorted").encode


class Link(TypedDict):
    """What is public of a ledger entry."""

    sequence: int
    at: str
    kind: str
    digest: str
    hash: str


def digest(data: Any, salt: str = "") -> str:
    """SHA-256 of the salt followed by the data's canonical JSON (RFC 8785)."""
    content = _encode(data) if _are_simple((data,)) else rfc8785.dumps(data)
    return sha256(salt.encode() + content).hexdigest()


def _are_simple(values: Iterable[Any]) -> bool:
    """Whether any encoder that sorts keys writes them canonically, and msgspec much faster."""
    for value in values:
        kind = type(value)
        if kind is str or value is None:
            continue
        if kind is int or kind is bool:
            simple = -LARGEST_EXACT <= value <= LARGEST_EXACT
        elif kind is dict:
            simple = _are_ascii(value) and _are_simple(value.values())
        else:
            simple = kind is list and _are_simple(value)
        if not simple:
            return False
    return True


def _are_ascii(keys: Iterable[Any]) -> bool:
    """Canonical JSON sorts other keys by their UTF-16."""
    try:
        return "".join(keys).isascii()
    except TypeError:
        return False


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
