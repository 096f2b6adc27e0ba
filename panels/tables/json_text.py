"""The one way to decode a file's JSON. As objects it can take thirty times its size as text."""

import json
from typing import Any

from panels.tables import limits
from panels.tables.faults import N_, Amount, BadInput, Fault, Phrase

BEFORE_A_VALUE = b",[{"
QUOTE = ord('"')


def decode_json(file: str, content: bytes, **options: Any) -> Any:
    """As `json.loads`, but refuses too many values before it makes any."""
    suspect = len(content) > limits.JSON_VALUES and _has_too_many_values(content)
    if suspect and _has_too_many_values(without_strings(content)):
        remedy = N_("This holds more than %(limit)s values in one piece of JSON. Shorten it.")
        raise BadInput(Fault(file, Phrase(remedy, limit=Amount(limits.JSON_VALUES))))
    return json.loads(content.decode("utf-8-sig"), **options)


def without_strings(content: bytes) -> bytes:
    """The same bytes, with zeros for what stands in quotation marks."""
    import numpy as np  # Slow to import, and most commands never get here.

    data = np.frombuffer(content.replace(b"\\\\", b"  ").replace(b'\\"', b"  "), np.uint8)
    return bytes(data * ~np.logical_xor.accumulate(data == QUOTE))


def _has_too_many_values(content: bytes) -> bool:
    return sum(map(content.count, BEFORE_A_VALUE)) > limits.JSON_VALUES
