"""A page of the list. Its keys are found first, so that only its own rows are joined to text."""

from time import monotonic
from typing import Any

from rest_framework.exceptions import NotFound
from rest_framework.pagination import Cursor
from rest_framework.request import Request

from geo1000.workflow.observations.filters import ObservationFilter
from panels.core.api import paging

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
        return filters.sight.describe(keys)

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
