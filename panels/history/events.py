"""An audit's changes across all its models, newest first, gathered into events."""

import heapq
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import islice
from typing import Any, NamedTuple

from panels.audits.models import Audit, DesignVersion
from panels.core.database.bulk import row_batches
from panels.core.models import Editable
from panels.history.changes import (
    OPERATIONS,
    Change,
    called,
    changes_by_key,
    shown_models,
    versions_in,
)
from panels.history.reserves import reserves_by_key, versions_adding_reserves

# One person's changes for one reason are one event, until a pause as long as this.
PAUSE = timedelta(seconds=1)
EVENTS_ON_A_PAGE = 20
CHANGES_ON_A_PAGE = 50
CHANGES_IN_AN_EVENT = 3
BATCH = 2000


class Stamp(NamedTuple):
    """Enough of a change to place it, without its values."""

    model: type[Editable | DesignVersion]
    version: Any
    at: datetime
    actor: int | None
    reason: str | None
    operation: str


@dataclass(frozen=True)
class Tally:
    subject: str
    operation: str
    records: int


@dataclass(frozen=True)
class Event:
    since: datetime
    until: datetime
    actor: str | None
    reason: str
    size: int
    tallies: list[Tally]
    # Only the first few: the rest are the changes between `since` and `until`.
    changes: list[Change]


def events(audit: Audit, *, until: datetime | None = None) -> tuple[list[Event], datetime | None]:
    """A page of events, and the `until` of the next page."""
    runs = _runs(_stamps(audit, None, until))
    page = [run[::-1] for run in islice(runs, EVENTS_ON_A_PAGE)]
    found = _described(audit, [stamp for run in page for stamp in run[:CHANGES_IN_AN_EVENT]])
    return [_event(audit, run, found) for run in page], next((run[0].at for run in runs), None)


def changes(
    audit: Audit, *, since: datetime | None = None, until: datetime | None = None
) -> tuple[list[Change], datetime | None]:
    """A page of single changes, and the `until` of the next page."""
    page: list[Stamp] = []
    for stamp in _stamps(audit, since, until):
        # A page never ends among changes of one instant, or the next would repeat them.
        if len(page) >= CHANGES_ON_A_PAGE and stamp.at < page[-1].at:
            return list(_described(audit, page).values()), stamp.at
        page.append(stamp)
    return list(_described(audit, page).values()), None


def _stamps(audit: Audit, since: datetime | None, until: datetime | None) -> Iterator[Stamp]:
    bounds = {"history_date__gte": since, "history_date__lte": until}
    period = {lookup: bound for lookup, bound in bounds.items() if bound}

    def of(model: type[Editable]) -> Iterator[Stamp]:
        rows = versions_in(audit, model).filter(**period)
        fields = ("history_date", "history_user", "history_change_reason", "history_type")
        for batch in row_batches(rows, BATCH, "-history_id", *fields):
            yield from (Stamp(model, *row) for row in batch)

    reserves = (
        Stamp(DesignVersion, key, at, actor, reason, "+")
        for key, at, actor, reason in versions_adding_reserves(audit).values_list(
            "pk", "made_at", "made_by", "reason"
        )
        if (since or at) <= at <= (until or at)
    )
    return heapq.merge(
        reserves, *map(of, shown_models().values()), key=lambda s: s.at, reverse=True
    )


def _runs(stamps: Iterable[Stamp]) -> Iterator[list[Stamp]]:
    run: list[Stamp] = []
    for stamp in stamps:
        if run and not _together(stamp, run[-1]):
            yield run
            run = []
        run.append(stamp)
    if run:
        yield run


def _together(earlier: Stamp, later: Stamp) -> bool:
    alike = earlier.actor == later.actor and (earlier.reason or "") == (later.reason or "")
    return alike and later.at - earlier.at < PAUSE


def _event(audit: Audit, run: list[Stamp], found: dict[Stamp, Change]) -> Event:
    first = [found[stamp] for stamp in run[:CHANGES_IN_AN_EVENT]]
    counts = Counter((stamp.model, stamp.operation) for stamp in run)
    return Event(
        since=run[0].at,
        until=run[-1].at,
        actor=first[0].actor,
        reason=first[0].reason,
        size=len(run),
        tallies=[
            Tally(called(audit, model._meta), OPERATIONS[operation], records)
            for (model, operation), records in counts.items()
        ],
        changes=first,
    )


def _described(audit: Audit, stamps: list[Stamp]) -> dict[Stamp, Change]:
    found: dict[type, dict[Any, Change]] = {}
    for model in {stamp.model for stamp in stamps}:
        keys = [stamp.version for stamp in stamps if stamp.model is model]
        found[model] = (
            changes_by_key(audit, model, keys)
            if issubclass(model, Editable)
            else reserves_by_key(keys)
        )
    return {stamp: found[stamp.model][stamp.version] for stamp in stamps}
