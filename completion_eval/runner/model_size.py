"""A model's size from its safetensors headers, without loading the weights."""

import json
from collections import Counter
from collections.abc import Iterable
from math import prod
from pathlib import Path
from typing import Any

from panels.tables.faults import BadInput, Fault

LENGTH_BYTES = 8
LARGEST_HEADER = 100_000_000  # The format's own limit.


def model_size(files: Iterable[Path]) -> dict[str, Any]:
    """Parameters and bytes, in all and by data type. Give every shard of a split model."""
    parameters: Counter[str] = Counter()
    sizes: Counter[str] = Counter()
    for file in files:
        try:
            for name, tensor in _header(file).items():
                if name != "__metadata__":
                    start, end = map(int, tensor["data_offsets"])
                    parameters[str(tensor["dtype"])] += prod(map(int, tensor["shape"]))
                    sizes[str(tensor["dtype"])] += end - start
        except (ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
            remedy = "This file has no safetensors header. Give the model's .safetensors files."
            raise BadInput(Fault(str(file), remedy)) from error
    return {
        "parameters": parameters.total(),
        "bytes": sizes.total(),
        "data_types": {
            kind: {"parameters": parameters[kind], "bytes": sizes[kind]} for kind in sorted(sizes)
        },
    }


def _header(file: Path) -> Any:
    with file.open("rb") as weights:
        length = int.from_bytes(weights.read(LENGTH_BYTES), "little")
        if length > LARGEST_HEADER:
            raise ValueError(length)
        return json.loads(weights.read(length))
