"""JSON, as a list of objects or with one on each line, read a block at a time."""

import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import chain
from typing import Any

import numpy as np
import polars as pl

from panels.tables import limits
from panels.tables.batches import batched
from panels.tables.columns import Cells, Wanted
from panels.tables.faults import N_, BadInput, Fault, Phrase, Unreadable, quoted
from panels.tables.grid import BATCH_ROWS, Grid
from panels.tables.json_text import decode_json, without_strings
from panels.tables.parsers import TEXT
from panels.tables.source import NOT_TEXT, Source

LIST_OPENING = re.compile(rb"\s*\[\s*[{\]]")
LINES_OPENING = re.compile(rb'\s*\{\s*["}]')
# How each byte changes the depth of nesting; 255 is read as -1.
STEPS = bytes(1 if byte in b"[{" else 255 if byte in b"]}" else 0 for byte in range(256))
NOT_RECORDS = N_("Give JSON as one whole list of objects, or with one whole object on each line.")

Record = dict[str, Any]


class Records(Grid):
    """Its rows are numbered from the first object, or by line."""

    def __init__(self, source: Source, wanted: Wanted, *, in_lines: bool) -> None:
        self.source = replace(source, limit=min(source.limit, limits.WORKBOOK_BYTES))
        self.file = source.name
        self._batches = self._lines if in_lines else self._list
        self._parsers = {column.name: column.parser for column in wanted.columns}
        self._size = 0
        keys: dict[str, None] = {}
        count = 0
        for batch in self._batches():
            count += len(batch)
            keys |= dict.fromkeys(chain.from_iterable(batch))
            source.check_rows(count)
            limits.check_columns(source.name, len(keys))
        # As a table, every object gets a cell for each key of any other.
        if count * len(keys) > max(self._size, limits.JSON_VALUES):
            remedy = N_("These objects have too few keys in common to be the rows of one table.")
            raise BadInput(Fault(source.name, remedy))
        self._keys = list(keys)
        if not _is_text("".join(keys)):
            raise BadInput(Fault(source.name, NOT_TEXT))
        super().__init__(self.source, [self._keys], 0)

    def _frames(self, positions: Mapping[str, int]) -> Iterator[pl.DataFrame]:
        keys = {name: self._keys[at] for name, at in positions.items()}
        return self._batched(self._rows(keys), {name: at for at, name in enumerate(keys)})

    def _rows(self, keys: Mapping[str, str]) -> Iterator[tuple[int, Cells]]:
        """The cells that are read, and one more that says whether the object holds anything."""
        for number, record in enumerate(chain.from_iterable(self._batches()), 1):
            if not any(map(_is_filled, record.values())):
                continue
            try:
                cells = [self._cell(name, key, record.get(key)) for name, key in keys.items()]
            except Unreadable as error:
                self._refuse(number, error.remedy)
            else:
                yield number, [*cells, "filled"]

    def _cell(self, name: str, key: str, value: object) -> str:
        parser = self._parsers.get(name)
        if not isinstance(value, list | dict):
            text = "" if value is None else str(value)
        elif parser is None:  # only shown in a preview
            text = json.dumps(value)[: limits.CELL_CHARACTERS]
        elif parser is not TEXT and type(value) is list and all(type(v) is str for v in value):
            text = "\n".join(value)  # as tags, links and codes stand in a cell
        else:
            remedy = N_("Give text or a number under %(key)s, not a list or an object.")
            raise Unreadable(Phrase(remedy, key=quoted(key)))
        if not _is_text(text):
            raise Unreadable(NOT_TEXT)
        return text

    def _lines(self) -> Iterator[list[Record]]:
        row = 0
        every = chain.from_iterable(
            batched(block.splitlines(), BATCH_ROWS) for block in self.source.line_blocks()
        )
        for lines in every:
            self._size += sum(map(len, lines))
            objects = [line.strip() or b"{}" for line in lines]
            batch = self._decoded(b"\n,".join(objects))
            if batch is None or len(batch) != len(objects):
                counts = (len(self._decoded(one) or ()) for one in objects)
                at = next(at for at, count in enumerate(counts, 1) if count != 1)
                raise BadInput(Fault(self.file, NOT_RECORDS, row + at))
            row += len(objects)
            yield batch

    def _list(self) -> Iterator[list[Record]]:
        blocks = self.source.utf8_blocks()
        first = next(blocks).lstrip().removeprefix(b"[")
        pending, before = b"", b""
        for block in chain([first], blocks):
            self._size += len(block)
            pending += block
            if end := _last_object_end(pending):
                batch = self._decoded(before + pending[:end])
                if batch is None:
                    raise BadInput(Fault(self.file, NOT_RECORDS))
                yield batch[1:] if before else batch
                pending, before = pending[end:], b"{}"  # for the next comma to follow
            if len(pending) > limits.ROW_BYTES:
                raise BadInput(Fault(self.file, limits.LONG_ROW))
        if pending.strip() != b"]":
            raise BadInput(Fault(self.file, NOT_RECORDS))

    def _decoded(self, objects: bytes) -> list[Record] | None:
        """Numbers stay as written, so that the id 1.10 is not 1.1."""
        try:
            batch: list[Record] = decode_json(
                self.file,
                b"[%b]" % objects,
                parse_int=str,
                parse_float=str,
                parse_constant=lambda name: None if name == "NaN" else name,
            )
        except (ValueError, RecursionError):
            return None
        return batch if set(map(type, batch)) == {dict} else None


def _last_object_end(content: bytes) -> int:
    steps = np.frombuffer(without_strings(content).translate(STEPS), np.int8)
    ends = np.flatnonzero((steps.cumsum(dtype=np.int32) == 0) & (steps < 0))
    return int(ends[-1]) + 1 if len(ends) else 0


def _is_filled(value: object) -> bool:
    return bool(value.strip()) if isinstance(value, str) else value is not None


def _is_text(text: str) -> bool:
    """JSON can spell half a character."""
    return text.isascii() or text == text.encode(errors="replace").decode()
