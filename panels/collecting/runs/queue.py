"""Filling a run's lanes, and finding the runs that have something to send."""

from collections.abc import Iterable
from hashlib import sha256

from django.db import connection as database
from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from panels.audits.models import Audit
from panels.collecting.models import CollectionPlan, Lane, PendingRequest, Run
from panels.collecting.runs.work import work_of
from panels.core.database.bulk import insert_rows
from panels.tables.batches import batched

State = PendingRequest.State
BATCH = 5000
POSITION_BYTES = 5
# Adding this to a position puts the request behind all that have not been tried as often.
LAP = 256**POSITION_BYTES


def lock_plan(audit: Audit | int) -> CollectionPlan:
    """Whoever changes a lane or a pending request holds this: after the audit, before a wave."""
    return CollectionPlan.objects.select_for_update(no_key=True).get(audit=audit)


def add_lanes(run: Run) -> None:
    """For each connection that has none yet."""
    for kind, work in work_of(run.wave).items():
        for connection in work.connections():
            lane, is_new = run.lanes.get_or_create(connection=connection, kind=kind)
            if is_new:
                add_requests(lane, work.subjects(connection))
                lane.save()


def add_requests(lane: Lane, subjects: Iterable[str]) -> None:
    """The caller saves the lane.

    Every lane of a run has the same shuffled order, and they run side by side. So products are
    asked a question at about the same time, and a bad hour falls on none of them alone.
    """
    now = database.ops.adapt_datetimefield_value(timezone.now())
    seed = f"{lane.run.audit.seed} {lane.run.wave.number} "
    for batch in batched(subjects, BATCH):
        rows = [(lane.pk, subject, _position(seed + subject), now) for subject in batch]
        insert_rows(PendingRequest, ["lane", "subject", "position", "due_at"], rows)
        lane.planned += len(rows)


def _position(text: str) -> int:
    return int.from_bytes(sha256(text.encode()).digest()[:POSITION_BYTES])


def holding(*states: str) -> Exists:
    """Of a lane: whether it has a request in one of these states."""
    return Exists(PendingRequest.objects.filter(lane=OuterRef("pk"), state__in=states))


def busy_runs() -> QuerySet[Run]:
    """A paused lane still has to take in, or write off, what it had in flight."""
    busy = Lane.objects.filter(holding(State.SENT)) | Lane.objects.filter(
        holding(State.WAITING), pause=""
    )
    return Run.objects.filter(pk__in=busy.values("run"))


def end_requests(lane: Lane) -> None:
    """Nobody wants the rest any more. What is in flight ends when it lands."""
    lane.pending.filter(state__in=[State.WAITING, State.SET_ASIDE]).update(state=State.ENDED)
    lane.pause = ""
