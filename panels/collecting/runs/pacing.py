"""How fast a lane goes, and when a request or a whole lane has failed often enough."""

import random
from datetime import datetime, timedelta

from panels.collecting.models import Lane, PendingRequest
from panels.collecting.runs.queue import LAP

FIRST_WAIT = timedelta(seconds=0.5)
LONGEST_WAIT = timedelta(minutes=1)
# A provider that asks for more patience than this has run out of some quota.
LONGEST_ASKED_WAIT = timedelta(minutes=15)
# A request is set aside after so many failures, and ends when that has happened so many times.
TRIES, ROUNDS = 5, 3
# So many failures with no answer between them are the provider's, not a request's.
OUTAGE = 3
MOST_WAITS = {Lane.Pause.FAILING: 6, Lane.Pause.LIMITED: 20}


def most_at_once(lane: Lane, now: datetime) -> int:
    if lane.pause or now < lane.not_before:
        return 0
    return min(lane.window or lane.connection.concurrency, lane.connection.concurrency)


def note_answers(lane: Lane, count: int, now: datetime) -> None:
    lane.answered += count
    lane.failed_in_a_row, lane.waits, lane.told = 0, 0, ""
    if lane.window and now >= lane.not_before:
        wider = lane.window + count
        lane.window = wider if wider < lane.connection.concurrency else None


def note_rate_limit(lane: Lane, seconds: float | None, now: datetime) -> None:
    if seconds and seconds > LONGEST_ASKED_WAIT.total_seconds():
        lane.pause = lane.pause or Lane.Pause.LIMITED
        return
    _slow(lane, max(most_at_once(lane, now) // 2, 1), Lane.Pause.LIMITED, seconds, now)


def note_failure(lane: Lane, now: datetime) -> None:
    """In an outage one request at a time finds out whether it is over."""
    lane.failed_in_a_row += 1
    if lane.failed_in_a_row >= OUTAGE:
        _slow(lane, 1, Lane.Pause.FAILING, None, now)


def try_later(pending: PendingRequest, now: datetime, *, hopeless: bool = False) -> None:
    """`hopeless` where another try would fail alike until something is changed."""
    pending.failed += TRIES - pending.failed % TRIES if hopeless else 1
    pending.position += LAP
    if tries := pending.failed % TRIES:
        pending.due_at = now + _wait(tries)
    elif pending.failed < TRIES * ROUNDS:
        pending.state = PendingRequest.State.SET_ASIDE
    else:
        pending.state = PendingRequest.State.ENDED


def start_afresh(lane: Lane, now: datetime) -> None:
    lane.pause, lane.failed_in_a_row, lane.waits, lane.not_before = "", 0, 0, now
    lane.save()
    set_aside = lane.pending.filter(state=PendingRequest.State.SET_ASIDE)
    set_aside.update(state=PendingRequest.State.WAITING, due_at=now)


def _slow(lane: Lane, window: int, cause: Lane.Pause, asked: float | None, now: datetime) -> None:
    """Of the requests that were in flight together, only the first to fail slows the lane."""
    if now >= lane.not_before and not lane.pause:
        lane.window, lane.waits = window, lane.waits + 1
        lane.not_before = now + (FIRST_WAIT if asked else _wait(lane.waits))
        if lane.waits > MOST_WAITS[cause]:
            lane.pause = cause
    if asked:
        lane.not_before = max(lane.not_before, now + timedelta(seconds=asked))


def _wait(times: int) -> timedelta:
    doubled: timedelta = FIRST_WAIT * 2 ** (times - 1)
    return min(doubled, LONGEST_WAIT) * random.uniform(0.8, 1)  # noqa: S311
