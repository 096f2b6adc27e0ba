"""What the text of a cell means. A parser sees each distinct value of a column once."""

import math
import re
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import partial

import polars as pl

from panels.tables import dates, numbers
from panels.tables.faults import N_, Amount, Phrase, Unreadable, hinted, nearest
from panels.tables.spelling import key

Read = Callable[[str], object]


@dataclass(frozen=True)
class Parser:
    dtype: pl.DataType
    # Given all of a column's values, since one can show how the others are written.
    reader: Callable[[Sequence[str]], Read] | None = None
    # Reads the whole column at once. What it leaves null goes to `reader`.
    bulk: Callable[[pl.Series], pl.Series] | None = None

    @property
    def is_text(self) -> bool:
        return self.reader is None


def each(dtype: pl.DataType, read: Read) -> Parser:
    """A parser from a function of one trimmed value, which may raise `Unreadable`."""
    return Parser(dtype, lambda _: read)


def checked(parser: Parser, accept: Callable[[object], bool], remedy: str) -> Parser:
    def reader(values: Sequence[str]) -> Read:
        assert parser.reader
        read = parser.reader(values)

        def read_checked(text: str) -> object:
            if not accept(value := read(text)):
                raise Unreadable(remedy)
            return value

        return read_checked

    return replace(parser, reader=reader, bulk=None)


def among(parser: Parser, registry: Collection[str], remedy: str) -> Parser:
    return checked(parser, registry.__contains__, remedy)


def code_reader(
    codes: type[StrEnum], aliases: Mapping[str, str] | None = None
) -> Callable[[str], str]:
    """Reads a code, its meaning in words, or an alias, in any case and spacing."""
    known = {key(getattr(code, "label", "")): code.value for code in codes}
    known |= {key(alias): str(value) for alias, value in (aliases or {}).items()}
    known |= {key(code): code.value for code in codes}
    known.pop("", None)
    remedy = Phrase(N_("Use one of %(codes)s."), codes=", ".join(codes))

    def read(text: str) -> str:
        if key(text) in known:
            return known[key(text)]
        raise Unreadable(hinted(remedy, known.get(nearest(key(text), known) or "")))

    return read


def code(codes: type[StrEnum], aliases: Mapping[str, str] | None = None) -> Parser:
    return each(pl.Enum(codes), code_reader(codes, aliases))


def code_list(codes: type[StrEnum]) -> Parser:
    """Any number of codes in one cell, sorted. Spaces may part codes, or the words of one."""
    read_code = code_reader(codes)
    one = "|".join(map(key, codes))

    def read(text: str) -> list[str]:
        found: set[str] = set()
        for part in filter(str.strip, re.split(r"[,;|/+\n]", text)):
            run = key(part)
            parts = re.findall(one, run) if re.fullmatch(f"({one})+", run) else [part]
            found.update(map(read_code, parts))
        return sorted(found)

    return each(pl.List(pl.String()), read)


def whole_number(least: int = 0, most: int = 10**12) -> Parser:
    remedy = Phrase(N_("Give a number from %(least)s to %(most)s."), least=least, most=Amount(most))
    parser = each(pl.Int64(), numbers.whole_number)
    return checked(parser, lambda value: isinstance(value, int) and least <= value <= most, remedy)


def decimal(least: float = -math.inf, most: float = math.inf) -> Parser:
    remedy = Phrase(N_("Give a number from %(least)s to %(most)s."), least=least, most=most)
    parser = Parser(pl.Float64(), numbers.decimal_reader)
    parser = checked(parser, lambda v: isinstance(v, float) and least <= v <= most, remedy)
    return replace(parser, bulk=partial(numbers.plain_decimals, least=least, most=most))


def boolean(text: str) -> bool:
    if text == "1" or key(text) in {"true", "yes", "y", "t", "evet", "dogru"}:
        return True
    if text == "0" or key(text) in {"false", "no", "n", "f", "hayir", "yanlis"}:
        return False
    raise Unreadable(N_("Use yes or no."))


def _labels(cells: pl.Series) -> pl.Series:
    cells = cells.str.strip_chars()
    return cells.replace("", None) if (cells == "").any() else cells


TEXT = Parser(pl.String())  # exactly as written
LABEL = Parser(pl.String(), bulk=_labels)  # ids and short notes, trimmed
# What people call things by. macOS stores an accent apart from its letter.
NAME = Parser(pl.String(), bulk=lambda cells: _labels(cells).str.normalize("NFC"))
BOOLEAN = each(pl.Boolean(), boolean)
TIME = Parser(pl.Datetime("us", "UTC"), dates.time_reader, dates.iso_times)
