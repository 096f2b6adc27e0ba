"""The one way to decode a file's JSON. As objects it can take thirty times its size as text."""

import json
from typing import Any

import numpy as np
from numpy.typing import NDArray

from panels.method import limits
from panels.method.faults import Amount, BadInput, Fault, Phrase
from panels.method.vocabulary import N_

BEFORE_A_VALUE = b",[{"
QUOTE = ord('"')


def decode_json(file: str, content: bytes, **options: Any) -> Any:
    """As `json.loads`, but refuses too many values before it makes any."""
    if _values_in(content) > limits.JSON_VALUES < _values_in(without_strings(content).tobytes()):
        remedy = N_("This holds more than %(limit)s values in one piece of JSON. Shorten it.")
        raise BadInput(Fault(file, Phrase(remedy, limit=Amount(limits.JSON_VALUES))))
    return json.loads(content.decode("utf-8-sig"), **options)


def without_strings(content: bytes) -> NDArray[np.uint8]:
    """The same bytes, with zeros for what stands in quotation marks."""
    data = np.frombuffer(content.replace(b"\\\\", b"  ").replace(b'\\"', b"  "), np.uint8)
    kept: NDArray[np.uint8] = data * ~np.logical_xor.accumulate(data == QUOTE)
    return kept


def _values_in(content: bytes) -> int:
    return sum(map(content.count, BEFORE_A_VALUE))
