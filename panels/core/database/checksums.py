"""Columns that are filled from others when a row is added, so that a later change shows."""

import json
from collections.abc import Sequence
from datetime import UTC, datetime
from hashlib import sha256
from typing import Any

from django.db import models

# The spelling of SQLite's own times, which is what a bulk insert passes there.
_encode = json.JSONEncoder(
    separators=(",", ":"),
    sort_keys=True,
    default=lambda time: str(datetime.astimezone(time, UTC).replace(tzinfo=None)),
).encode


class FirstValues(models.CharField):
    """The codes that the fields in `covers` began with, joined by commas."""

    def __init__(self, *, covers: Sequence[str]) -> None:
        self.covers = tuple(covers)
        super().__init__(max_length=100, blank=True, editable=False)

    def deconstruct(self) -> Any:
        name, path, _arguments, _options = super().deconstruct()
        return name, path, [], {"covers": self.covers}

    def of(self, values: Sequence[Any]) -> str:
        return ",".join(values)

    def pre_save(self, model_instance: models.Model, add: bool) -> Any:
        if add:
            fields = map(model_instance._meta.get_field, self.covers)
            values = [getattr(model_instance, field.attname) for field in fields]  # type: ignore[union-attr]
            setattr(model_instance, self.attname, self.of(values))
        return super().pre_save(model_instance, add)


class Checksum(FirstValues):
    """Of fields that never change. It is stored, so the way to compute it never changes either."""

    def __init__(self, *, covers: Sequence[str], later: Sequence[str] = ()) -> None:
        """Fields that a model gained `later` count up to the last one that is set."""
        super().__init__(covers=(*covers, *later))
        self.always = len(covers)

    def deconstruct(self) -> Any:
        name, path, _arguments, _options = super().deconstruct()
        later = {"later": self.covers[self.always :]} if self.covers[self.always :] else {}
        return name, path, [], {"covers": self.covers[: self.always], **later}

    def of(self, values: Sequence[Any]) -> str:
        values = list(values)
        while len(values) > self.always and values[-1] in (None, ""):
            values.pop()
        # A mapping's keys come back from the database as text, and then sort differently.
        stored = [json.loads(_encode(one)) if isinstance(one, dict) else one for one in values]
        return sha256(_encode(stored).encode()).hexdigest()[:16]
