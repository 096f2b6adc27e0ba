"""record.json: what the site's workflow adds to a card."""

import math
import re
from dataclasses import replace
from datetime import date
from typing import Any

from panels.method.record import damaged
from panels.tables import limits
from panels.tables.faults import N_, BadInput, Fault, Phrase
from panels.tables.json_text import decode_json
from panels.tables.source import Source

MEASURED = "measured"
WAVE = re.compile("[1-9][0-9]{0,4}")
PERIODS = "measured_by_wave"  # in a question study


def read_record(source: Source) -> tuple[dict[str, Any], tuple[date, date] | None]:
    """The record, and apart from it the first and last day of measurement."""
    content = b"".join(replace(source, limit=limits.RECORD_BYTES).utf8_blocks())
    try:
        record = decode_json(source.name, content, object_pairs_hook=without_repeats)
        _check(record, limits.RECORD_DEPTH)
        if not isinstance(record, dict):
            raise ValueError("not an object")
    except (ValueError, RecursionError) as error:
        remedy = N_("This is not a study's record: %(reason)s. Export the study again.")
        raise BadInput(Fault(source.name, Phrase(remedy, reason=error))) from None
    measured = record.pop(MEASURED, None)
    return record, None if measured is None else _period(source.name, measured)


def take_periods(file: str, record: dict[str, Any]) -> dict[int, tuple[date, date]]:
    periods = record.pop(PERIODS, {})
    if not isinstance(periods, dict) or not all(map(WAVE.fullmatch, periods)):
        raise damaged(f"{PERIODS} does not give days by wave")
    return {int(wave): _period(file, days) for wave, days in periods.items()}


def without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    members = dict(pairs)
    if len(members) < len(pairs):
        raise ValueError("a key is repeated")
    return members


def _check(value: object, depth: int) -> None:
    if depth < 0:
        raise ValueError(f"nested more than {limits.RECORD_DEPTH} deep")
    if isinstance(value, float) and not math.isfinite(value):
        raise ValueError("a number is not finite")
    if isinstance(value, str):
        value.encode()  # JSON can spell half a character
    elif isinstance(value, dict | list):
        for inner in [*value, *value.values()] if isinstance(value, dict) else value:
            _check(inner, depth - 1)


def _period(file: str, measured: Any) -> tuple[date, date]:
    try:
        first, last = map(date.fromisoformat, measured)
        if first <= last:
            return first, last
    except (TypeError, ValueError):
        pass
    remedy = N_('Give measured as the first and last day, such as ["2026-03-01", "2026-03-31"].')
    raise BadInput(Fault(file, remedy, value=str(measured)))
