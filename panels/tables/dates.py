"""Dates and times as they are written around the world. One without a zone is in UTC."""

import re
from collections.abc import Callable, Sequence
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from functools import cache, lru_cache
from zoneinfo import ZoneInfo, available_timezones

import polars as pl

from panels.tables.faults import N_, Unreadable

LONGEST_TIME = 100
YEARS = range(1900, 2200)
YEAR_LAST = re.compile(r"(?<![\d./:-])(\d{1,2})([./ -])(\d{1,2})\2(\d{4}|\d{2})(?![\d:])")
CLOCK = re.compile(r"([\d./-]{6,10})[ T]([01]?\d|2[0-3]):([0-5]\d)(?::([0-5]\d))?")
# After the clock: GMT+3, (UTC+05:30), GMT+0300 (Türkiye Time), +03:00[Europe/Istanbul], CET.
ZONED = re.compile(
    r"(?P<time>.*?\d:\d\d(?::\d\d(?:[.,]\d+)?)?(?:\s?(?i:[ap]\.?m\.?))?)\s*[(\[]?(?:"
    r"(?:GMT|UTC)?\s?(?P<sign>[+−-])(?P<hours>[01]?\d)(?::?(?P<minutes>[0-5]\d))?"
    r"(?:\s*[(\[].*|\s+[A-Z]{3,5})?|(?P<name>[A-Z]{3,4}|[A-Za-z]+/[\w/+-]+))[)\]]?"
)
# Hours ahead of UTC. Names that several regions use, such as CST, IST and BST, are left out.
ZONE_NAMES = {
    "HST": -10,
    "AKST": -9,
    "AKDT": -8,
    "PST": -8,
    "PDT": -7,
    "MST": -7,
    "MDT": -6,
    "CDT": -5,
    "EST": -5,
    "EDT": -4,
    "BRT": -3,
    "UTC": 0,
    "GMT": 0,
    "WET": 0,
    "WEST": 1,
    "CET": 1,
    "WAT": 1,
    "CEST": 2,
    "EET": 2,
    "CAT": 2,
    "SAST": 2,
    "EEST": 3,
    "EAT": 3,
    "MSK": 3,
    "TRT": 3,
    "PKT": 5,
    "WIB": 7,
    "HKT": 8,
    "SGT": 8,
    "AWST": 8,
    "JST": 9,
    "KST": 9,
    "ACST": 9.5,
    "AEST": 10,
    "ACDT": 10.5,
    "AEDT": 11,
    "NZST": 12,
    "NZDT": 13,
}
TURKISH_HALVES = {"ÖÖ": "AM", "ÖS": "PM"}
# A bare number, a year that could stand at either end, and an offset that dateutil reads backwards.
DOUBTFUL = re.compile(r"\d{1,7}|\d\d?-\d\d?-\d\d(?!\d).*|.*(GMT|UTC) ?[+-].*")
ISO_FORMS = (
    "%Y-%m-%dT%H:%M:%S%.f%#z",
    "%Y-%m-%d %H:%M:%S%.f%#z",
    "%Y-%m-%dT%H:%M:%S%.f",
    "%Y-%m-%d %H:%M:%S%.f",
)
NOT_A_TIME = N_("Give a date as 2026-03-31, or with its time as 2026-03-31 14:05.")
UNKNOWN_ZONE = N_(
    "This name does not say which time zone it is. Give its offset, as in 14:05 +03:00."
)


def iso_times(cells: pl.Series) -> pl.Series:
    """The cells that are in the same ISO 8601 form as the first."""
    first = cells.drop_nulls().head(1)
    form = next((form for form in ISO_FORMS if _in_form(first, form).count()), ISO_FORMS[0])
    return _in_form(cells, form)


def _in_form(cells: pl.Series, form: str) -> pl.Series:
    times = cells.str.to_datetime(form, time_unit="us", time_zone="UTC", strict=False, cache=False)
    return times.set(~times.dt.year().is_between(YEARS[0], YEARS[-1]).fill_null(True), None)


def time_reader(column: Sequence[str]) -> Callable[[str], datetime]:
    """Reads 01/02/2026 in the order that the column's other values show, and never by guess."""
    pairs = [(int(found[1]), int(found[3])) for text in column if (found := YEAR_LAST.search(text))]
    day_first = any(first > 12 for first, _ in pairs)
    month_first = any(second > 12 for _, second in pairs)

    def read(text: str) -> datetime:
        if clock := CLOCK.fullmatch(text):  # many times share a day, and dateutil is slow
            hour, minute, second = (int(part or 0) for part in clock.groups()[1:])
            return read_in_full(clock[1]).replace(hour=hour, minute=minute, second=second)
        return read_in_full(text)

    @lru_cache(maxsize=4096)
    def read_in_full(text: str) -> datetime:
        found = YEAR_LAST.search(text)
        if not found:
            return _parsed(text, day_first=False)
        first, second = int(found[1]), int(found[3])
        if max(first, second) > 12 or first == second:
            return _parsed(text, day_first=first > 12)
        if day_first != month_first or (found[2] == "." and not month_first):
            return _parsed(text, day_first=not month_first)
        raise Unreadable(N_("The day and the month could be either way round. Write 2026-03-31."))

    return read


def _parsed(text: str, *, day_first: bool) -> datetime:
    from dateutil import parser

    def zone(name: str | None, offset: int | None) -> int | None:
        if name and offset is None:
            raise Unreadable(UNKNOWN_ZONE)
        return offset

    if len(text) > LONGEST_TIME:
        raise Unreadable(NOT_A_TIME)
    text, given = _without_zone(re.sub("Ö[ÖS]", lambda half: TURKISH_HALVES[half[0]], text))
    if DOUBTFUL.fullmatch(text):
        raise Unreadable(NOT_A_TIME)
    try:
        # dateutil fills in what is missing; with two different fillings that shows.
        one, other = (
            parser.parse(text, default=filling, dayfirst=day_first, tzinfos=zone)
            for filling in (datetime(2000, 1, 1, tzinfo=UTC), datetime(2004, 3, 3, tzinfo=UTC))
        )
        if one == other and one.year in YEARS:
            return one.replace(tzinfo=given or one.tzinfo or UTC).astimezone(UTC)
    except (ValueError, ArithmeticError):
        pass
    raise Unreadable(NOT_A_TIME)


def _without_zone(text: str) -> tuple[str, tzinfo | None]:
    found = ZONED.fullmatch(text)
    if not found:
        return text, None
    if found["sign"]:
        offset = timedelta(hours=int(found["hours"]), minutes=int(found["minutes"] or 0))
        return found["time"], timezone(offset if found["sign"] == "+" else -offset)
    if found["name"] in ZONE_NAMES:
        return found["time"], timezone(timedelta(hours=ZONE_NAMES[found["name"]]))
    if "/" in found["name"] and found["name"] in _zones():
        return found["time"], ZoneInfo(found["name"])
    raise Unreadable(UNKNOWN_ZONE)


_zones = cache(available_timezones)
