"""A page of the list. Its keys are found first, so that only its own rows are joined to text."""

from time import monotonic
from typing import Any

from django.db.models import Case, Q, Value, When
from rest_framework.exceptions import NotFound
from rest_framework.pagination import Cursor
from rest_framework.request import Request

from panels.audits.criteria.rubric import read
from panels.audits.models import Audit
from panels.core.api import paging
from panels.fieldwork.models import Observation
from panels.fieldwork.search import with_reuse_flags
from panels.fieldwork.tags import tags_by_observation
from panels.judging.blinding import Visibility
from panels.observations.filters import ObservationFilter

SECONDS_FOR_A_PAGE = 2


class NewestFirst(paging.NewestFirst):
    """A page that takes too long to fill is cut short, and the next goes on where it stopped."""

    cut_short = False

    def rows(self, filters: ObservationFilter, request: Request) -> list[dict[str, Any]]:
        self.base_url = request.build_absolute_uri()
        self.asked = self.decode_cursor(request) or Cursor(0, False, None)
        start, newer = self._position(), self.asked.reverse
        size = self.get_page_size(request) or 0
        deadline = monotonic() + SECONDS_FOR_A_PAGE
        keys: list[int] = []
        self.reached = reached = None
        for stretch, end in filters.stretches(start, ascending=newer):
            if reached and monotonic() > deadline:
                self.cut_short, self.reached = True, reached
                break
            keys += stretch[: size + 1 - len(keys)]
            reached = end
            if len(keys) > size:
                keys.pop()
                self.reached = keys[-1]
                break
        return describe(filters.visibility, keys)

    def get_next_link(self) -> str | None:
        return self._link(newer=False)

    def get_previous_link(self) -> str | None:
        return self._link(newer=True)

    def _link(self, *, newer: bool) -> str | None:
        position = self.reached
        if newer != self.asked.reverse:
            # The way back includes the row after which this page began.
            start = self._position()
            position = None if start is None else start + (-1 if newer else 1)
        return None if position is None else self.encode_cursor(Cursor(0, newer, position))

    def _position(self) -> int | None:
        if self.asked.position is None:
            return None
        try:
            return int(self.asked.position)
        except ValueError:
            raise NotFound from None


def describe(visibility: Visibility, keys: list[int]) -> list[dict[str, Any]]:
    """The visible observations with these primary keys, newest first, as plain values."""
    columns: dict[str, Any] = visibility.columns | {
        "key": "pk",
        "erased_at": Observation.ERASED_AT,
        "reused_text": "reused_text",
        "reused_screenshot": "reused_screenshot",
        "kept_from_judges": _kept_from_judges(visibility.audit),
    }
    if visibility.audit.is_question_audit:
        columns["is_open"] = "prompt__is_open"
    found = with_reuse_flags(visibility.observations.filter(pk__in=keys)).order_by("-pk")
    rows = [dict(zip(columns, row, strict=True)) for row in found.values_list(*columns.values())]
    if "levels" in columns:
        rows = [row | {"levels": read(row["levels"])} for row in rows]
    tags = tags_by_observation(keys)
    hidden = not visibility.sees_verdicts
    return [row | {"tags": tags[row["key"]], "verdict_hidden": hidden} for row in rows]


def _kept_from_judges(audit: Audit) -> Case:
    unread = audit.language_set.filter(judged=False).values("tag")
    reasons = [When(language__in=unread, then=Value("labels_only"))]
    if audit.assisted:
        held = Q(awaits_judges=False, outcome="") & ~Q(prompt__is_open=True)
        reasons += [
            When(held & Q(lot__checked=False), then=Value("not_drawn")),
            When(held, then=Value("awaits_draw")),
        ]
    return Case(*reasons, default=Value(""))
