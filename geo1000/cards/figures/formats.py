"""The card's layout may gain keys, and the cards of earlier releases must still verify."""

import json
from typing import Any

# For each format after the first, the keys that it added, such as "languages.rows.*.median".
# Naming them keeps a card from passing with any other key left out.
ADDED_KEYS: dict[int, list[str]] = {}
CARD_FORMAT = max(ADDED_KEYS, default=1)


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
