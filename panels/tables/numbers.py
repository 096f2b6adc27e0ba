"""Numbers as they are written around the world."""

import math
import re
from collections.abc import Callable, Sequence

import polars as pl

from panels.tables.faults import N_, Unreadable

LONGEST_NUMBER = 60
# Groups of three, or India's groups of two before the last.
GROUPED = r"(?!0)\d{1,3}(?P<gap>[%s'’\s])(?:(?:\d{3}(?P=gap))*|(?:\d{2}(?P=gap))+)\d{3}"
WHOLE = re.compile(rf"(?P<digits>[+-]?(?:{GROUPED % '.,'}|\d+))(?:(?!(?P=gap))[.,]0+)?")
PLAIN_DECIMAL = r"^-?[0-9]{1,20}(\.[0-9]{1,30})?([eE][+-]?[0-9]{1,2})?$"
SCIENTIFIC = re.compile(r"(?P<first>\d)(?:[.,](?P<part>\d+))?[eE]\+?(?P<power>\d{1,2})")
DECIMAL = {
    mark: re.compile(
        rf"(?P<whole>[+-]?(?:{GROUPED % gap}|\d*))(?:[{mark}](?P<part>\d*))?"
        r"(?P<power>[eE][+-]?\d{1,3})?"
    )
    for mark, gap in (".,", ",.")
}


def whole_number(text: str) -> int:
    if len(text) <= LONGEST_NUMBER:
        if found := WHOLE.fullmatch(text):
            return int(_ungrouped(found["digits"]))
        # A spreadsheet saves 85372377 as 8.54E+07 in a narrow column, and the digits are gone.
        if (found := SCIENTIFIC.fullmatch(text)) and len(found["part"] or "") == int(
            found["power"]
        ):
            return int(found["first"] + (found["part"] or ""))
    raise Unreadable(N_("Give a whole number with all its digits, such as 85372377."))


def plain_decimals(cells: pl.Series, least: float, most: float) -> pl.Series:
    """Those in range, of a column that shows no way of writing but 0.75."""
    values = cells.cast(pl.Float64, strict=False)
    plain = cells.str.contains(PLAIN_DECIMAL).all()
    return values.set(~(values.is_between(least, most) & plain).fill_null(False), None)


def decimal_reader(column: Sequence[str]) -> Callable[[str], float]:
    """Reads 1,234 by the decimal mark that the column's other values show."""
    marks = {mark for text in column if len(found := _readings(text)) == 1 for mark in found}

    def read(text: str) -> float:
        found = _readings(text)
        if not found:
            raise Unreadable(N_("Give a number, such as 0.75."))
        if len(set(found.values())) == 1:
            return min(found.values())
        if len(marks) == 1:
            return found[min(marks)]
        if not marks and "." in text:
            return found["."]
        raise Unreadable(N_("This could be a decimal or thousands. Write it as 1.2340 or 1234."))

    return read


def _readings(text: str) -> dict[str, float]:
    """The value of a text under each decimal mark that it allows."""
    percent = "%" in (text[:1], text[-1:])
    text = text.strip("% \u00a0").replace("−", "-")
    if len(text) > LONGEST_NUMBER:
        return {}
    readings = {}
    for mark, pattern in DECIMAL.items():
        if (found := pattern.fullmatch(text)) and (found["whole"].strip("+-") or found["part"]):
            power = int((found["power"] or "e0")[1:]) - 2 * percent
            value = float(f"{_ungrouped(found['whole'])}.{found['part'] or 0}e{power}")
            if math.isfinite(value):
                readings[mark] = value
    return readings


def _ungrouped(digits: str) -> str:
    return re.sub(r"[^\d+-]", "", digits)
