"""Where the rows of a block of CSV end, and whether polars would read them as csv does."""

import numpy as np
from numpy.typing import NDArray

from panels.tables import limits

CACHED_BYTES = 1 << 17  # a pass is three times faster on parts that fit the processor's cache
QUOTE, LF, CR = b'"\n\r'


def measure(block: bytes, separator: int, width: int) -> tuple[int, bool] | None:
    """Where the block's last whole row ends, and whether each row has `width` short cells.

    `None` if a quote or carriage return stands where counting quotes cannot tell the rows apart.
    """
    data = np.frombuffer(block, np.uint8)
    marks = _marks(data, separator)
    kinds = data.take(marks)
    if b'"' in block:
        is_quote = kinds == QUOTE
        quotes = marks.compress(is_quote)
        # At either end of the block, clipping gives the quote itself, which passes.
        before = data.take(quotes[::2] - 1, mode="clip")
        after = data.take(quotes[1::2] + 1, mode="clip")
        if (before.tobytes() + after.tobytes()).translate(None, bytes([separator, QUOTE, LF, CR])):
            return None
        outside = np.flatnonzero(~(np.logical_xor.accumulate(is_quote) | is_quote))
        marks, kinds = marks.take(outside), kinds.take(outside)
    returns = marks[kinds == CR]
    if (data[returns[returns < len(data) - 1] + 1] != LF).any():
        return None
    borders = (kinds == separator) | (kinds == LF)
    row_ends = np.flatnonzero(kinds[borders] == LF)
    if not len(row_ends):
        return 0, False
    ends = marks[kinds == LF]
    even = (np.diff(row_ends, prepend=-1) == width).all()
    short = np.diff(ends, prepend=-1).max() <= limits.CELL_CHARACTERS
    return int(ends[-1]) + 1, bool(even and short)


def _marks(data: NDArray[np.uint8], separator: int) -> NDArray[np.intp]:
    """The positions of separators, quotes and line ends."""
    found = []
    for start in range(0, len(data) + 1, CACHED_BYTES):
        part = data[start : start + CACHED_BYTES]
        found.append(start + np.flatnonzero((part == separator) | (part == QUOTE) | (part <= CR)))
    return np.concatenate(found)
