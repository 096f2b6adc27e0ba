"""The loop that works on runs until none has anything to send.

On a site it is a thread of the worker, and no job, so that it takes no job's place. The clock
starts one in each worker that has none, and the collectors share every run.
"""

import logging
import time
from collections.abc import Callable
from contextlib import closing, suppress
from threading import Lock, Thread

from django.db import DatabaseError, InterfaceError, OperationalError, connection, transaction
from django.db.models import QuerySet

from panels.collecting.models import Lane, Run
from panels.collecting.runs import notices, presence, queue
from panels.collecting.runs.closing import conclude
from panels.collecting.runs.flight import Flight
from panels.collecting.runs.turns import Shift

# In seconds.
IDLE = 0.25
LOOK_AROUND = 1
AFTER_AN_OUTAGE = 1
# SQLite has one writer. So that pages and jobs get theirs, turns rest for this share of their time.
REST, SHORTEST_REST = 0.25, 0.025

logger = logging.getLogger(__name__)
_running = Lock()


def start_if_needed() -> None:
    if not _running.locked() and _runs(None).exists() and not presence.worker_has_one():
        Thread(target=_collect_for_the_site, name="collector", daemon=True).start()


def _collect_for_the_site() -> None:
    if _running.acquire(blocking=False):
        try:
            collect()
        except Exception:
            logger.exception("The collector broke off. The clock starts another.")
        finally:
            connection.close()
            _running.release()


def collect(only: Run | None = None, watch: Callable[[], None] = lambda: None) -> None:
    """One run for the command line, or else all of the site's. `watch` is called once a second."""
    collector = _Collector(only)
    try:
        with closing(collector.flight):
            collector.work(watch)
    finally:
        with suppress(DatabaseError):
            collector.presence.leave()


def _runs(only: Run | None) -> QuerySet[Run]:
    runs = queue.busy_runs()
    return runs.filter(pk=only.pk) if only else runs.filter(on_site=True)


class _Collector:
    def __init__(self, only: Run | None) -> None:
        self.only, self.presence, self.flight = only, presence.Presence(only), Flight()
        self.shifts: dict[int, Shift] = {}

    def work(self, watch: Callable[[], None]) -> None:
        next_look = owed = 0.0
        while True:
            try:
                started = time.monotonic()
                everyone = started >= next_look
                if everyone:
                    next_look = started + LOOK_AROUND
                    watch()
                self._take_turns(everyone)
                if everyone or not any(shift.flying for shift in self.shifts.values()):
                    is_new = self._look_around()
                    if not self.shifts:
                        return
                    if is_new:
                        continue
                owed += min(time.monotonic() - started, 1) * REST
            except (InterfaceError, OperationalError) as error:
                logger.warning("The collector waits for the database: %s", error)
                connection.close()
                time.sleep(AFTER_AN_OUTAGE)
            owed = max(owed - self._wait(owed if owed > SHORTEST_REST else 0), 0)

    def _wait(self, at_least: float) -> float:
        """Until something has landed, or a while has passed. Returns the seconds that it took."""
        started = time.monotonic()
        time.sleep(at_least)
        for outcome in self.flight.landed(IDLE):
            if shift := self.shifts.get(outcome.sending.run):
                shift.landed.append(outcome)
        return time.monotonic() - started

    def _take_turns(self, everyone: bool) -> None:
        shifts = list(self.shifts.values())
        landed = [shift for shift in shifts if shift.landed]
        for shift in shifts if everyone or not landed else landed:
            try:
                self.flight.send(shift.take_turn())
            except (InterfaceError, OperationalError):
                raise
            except Exception:
                logger.exception("Run %s broke off.", shift.run.pk)
                self._pause(shift)

    @transaction.atomic
    def _pause(self, shift: Shift) -> None:
        """Asking again would only pay for more replies that cannot be stored."""
        shift.flying -= {outcome.sending.pending for outcome in shift.landed}
        shift.landed = []
        queue.lock_plan(shift.run.audit_id)
        for lane in shift.run.lanes.filter(pause=""):
            lane.pause = Lane.Pause.FAULT
            notices.paused(lane)
            lane.save()

    def _look_around(self) -> bool:
        """End the shifts whose runs have nothing to send. Returns whether any is new."""
        busy = set(_runs(self.only).values_list("pk", flat=True))
        for pk in self.shifts.keys() - busy:
            if not self.shifts[pk].flying:
                self.flight.hang_up(pk)
                conclude(self.shifts[pk].run)
                del self.shifts[pk]
        new = busy - self.shifts.keys()
        for run in Run.objects.filter(pk__in=new).select_related("audit", "wave") if new else []:
            self.shifts[run.pk] = Shift(run, self.presence)
        return bool(new)
