"""How far a wave's labelling is."""

from panels.audits.models import Audit
from panels.collecting.models import Lane, PendingRequest
from panels.judging.labels.storing import unlabelled

LABELS = "labels"
State = PendingRequest.State


def is_labelling(audit: Audit, wave: int) -> bool:
    """Whether labels are still to come without a lead's mending anything.

    A paused model, or requests that failed, hold no draw up: people check what has no label.
    """
    if not audit.connections.filter(product=None).exists():
        return False
    lane = Lane.objects.filter(run__audit=audit, run__wave__number=wave, kind=LABELS).first()
    if lane and lane.pause:
        return False
    failed = lane.pending.filter(state__in=[State.ENDED, State.SET_ASIDE]) if lane else []
    waiting = set(unlabelled(audit, wave).values_list("pk", flat=True))
    return bool(waiting - {int(request.subject) for request in failed})
