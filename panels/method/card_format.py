"""The card may gain keys, and the cards of earlier releases must still verify."""

import json
import math
from collections.abc import Iterator
from typing import Any, NamedTuple

# For each format after the first, the keys that it added, such as "languages.rows.*.median".
# Naming them keeps a card from passing with any other key left out.
ADDED_KEYS: dict[int, list[str]] = {}
CARD_FORMAT = max(ADDED_KEYS, default=1)
TOLERANCE = 1e-9
ABSENT = "absent"


def in_format(card: object, number: int) -> Any:
    """The card as a release with that format would have stored it."""
    stored = json.loads(json.dumps(card)) | {"format": number}
    for added_in, keys in ADDED_KEYS.items():
        for key in keys if added_in > number else ():
            _remove(stored, *key.split("."))
    return stored


def _remove(part: Any, key: str, *inner: str) -> None:
    if not part:
        return
    if not inner:
        del part[key]
    elif key == "*":
        for row in part.values() if isinstance(part, dict) else part:
            _remove(row, *inner)
    else:
        _remove(part[key], *inner)


class Difference(NamedTuple):
    place: str
    found: Any
    expected: Any


def differences(found: Any, expected: Any, place: str = "") -> Iterator[Difference]:
    if isinstance(found, dict) and isinstance(expected, dict):
        for key in expected | found:
            inner = f"{place}.{key}".removeprefix(".")
            if key in found and key in expected:
                yield from differences(found[key], expected[key], inner)
            else:
                yield Difference(inner, found.get(key, ABSENT), expected.get(key, ABSENT))
    elif isinstance(found, list) and isinstance(expected, list) and len(found) == len(expected):
        for index, pair in enumerate(zip(found, expected, strict=True)):
            yield from differences(*pair, f"{place}.{index}")
    elif not _same(found, expected):
        yield Difference(place, found, expected)


def _same(found: Any, expected: Any) -> bool:
    if float in (type(found), type(expected)) and {type(found), type(expected)} <= {int, float}:
        return math.isclose(found, expected, rel_tol=0, abs_tol=TOLERANCE)
    return found == expected and isinstance(found, bool) == isinstance(expected, bool)
