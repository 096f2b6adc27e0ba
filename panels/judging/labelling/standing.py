"""How far a wave's labelling is, and ending it."""

from django.db.models import QuerySet

from panels.audits.models import Audit
from panels.collecting.models import Lane, PendingRequest
from panels.collecting.runs import queue
from panels.judging.labels.storing import unlabelled

LABELS = "labels"


def labels_to_come(audit: Audit, wave: int) -> int:
    """How many answers the judge model may yet label, be it paused, failing or not started."""
    if not audit.connections.filter(product=None).exists():
        return 0
    ended = PendingRequest.objects.filter(
        lane__in=_lanes(audit, wave), state=PendingRequest.State.ENDED
    )
    waiting = set(unlabelled(audit, wave).values_list("pk", flat=True))
    return len(waiting.difference(map(int, ended.values_list("subject", flat=True))))


def stop_labelling(audit: Audit, wave: int) -> None:
    """Call it after locking the audit, and before locking the labels, as a turn does."""
    if _lanes(audit, wave).exists():
        queue.lock_plan(audit)
    for lane in _lanes(audit, wave):
        queue.end_requests(lane)
        lane.save()


def _lanes(audit: Audit, wave: int) -> QuerySet[Lane]:
    return Lane.objects.filter(run__audit=audit, run__wave__number=wave, kind=LABELS)
