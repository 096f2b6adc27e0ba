"""Reading one part of a study's record. The record is a user's input."""

from collections.abc import Mapping
from datetime import UTC, date, datetime
from typing import Annotated, Any, TypeVar

import msgspec

from panels.tables.faults import N_, BadInput, Fault, Phrase

Count = Annotated[int, msgspec.Meta(ge=0, le=10**9)]
Shape = TypeVar("Shape", bound=msgspec.Struct)


class Part(msgspec.Struct, forbid_unknown_fields=True):
    pass


def read_part(record: Mapping[str, Any], shape: type[Shape]) -> Shape:
    try:
        return msgspec.convert(record, shape, str_keys=True)
    except ValueError as error:
        raise damaged(str(error)) from None


def day(moment: datetime) -> date:
    """A record gives no time of day, and is the same in every zone."""
    return moment.astimezone(UTC).date()


def damaged(reason: str) -> BadInput:
    remedy = N_("This record is damaged: %(reason)s. Export the study again.")
    # The reason may quote the file.
    return BadInput(Fault("record.json", Phrase(remedy, reason=repr(reason[:200])[1:-1])))
