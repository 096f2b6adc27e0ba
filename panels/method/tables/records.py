"""A JSON array of objects, as the site exports it."""

import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import replace

import polars as pl

from panels.method import limits
from panels.method.faults import BadInput, Fault
from panels.method.source import Source
from panels.method.tables.grid import Grid
from panels.method.vocabulary import N_

OPENING = re.compile(rb"(\xef\xbb\xbf)?\s*\[\s*[{\]]")


class Records(Grid):
    """Its rows are numbered from the first object."""

    def __init__(self, source: Source) -> None:
        text = replace(source, limit=min(source.limit, limits.WORKBOOK_BYTES)).text()
        remedy = N_("This is not a whole JSON list of objects whose values are text or numbers.")
        try:
            self._records = json.loads(text, parse_int=str, parse_float=str)
            self._keys = list(dict.fromkeys(key for record in self._records for key in record))
            limits.check_columns(source.name, len(self._keys))
            for record in self._records:
                "".join([*record, *map(_text, record.values())]).encode()
        except (ValueError, TypeError, AttributeError, RecursionError):
            raise BadInput(Fault(source.name, remedy)) from None
        super().__init__(source.name, [self._keys], 0)

    def _frames(self, positions: Mapping[str, int]) -> Iterator[pl.DataFrame]:
        rows = ([_text(record.get(key)) for key in self._keys] for record in self._records)
        return self._batched(enumerate(rows, 1), positions)


def _text(value: object) -> str:
    if isinstance(value, list | dict):
        raise TypeError
    return "" if value is None else str(value)
