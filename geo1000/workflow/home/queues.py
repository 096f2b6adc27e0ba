"""What waits for one person in one audit."""

from collections.abc import Iterator
from dataclasses import dataclass

from django.urls import reverse
from django.utils.translation import gettext as _

from geo1000.cards.publishing import awaiting_approval
from geo1000.workflow.observations.sight import removals_count, unchecked_count
from panels.audits.models import Audit
from panels.audits.permissions import Permission, permissions_of
from panels.core.models import User
from panels.judging.queue import MOST_COUNTED, waiting_count
from sentinels.alarms.access import open_count
from sentinels.alarms.monitoring import visible_proposals


@dataclass(frozen=True)
class Queue:
    title: str
    address: str
    waiting: int

    @property
    def shown(self) -> str:
        """Counting stops early, so that a long queue does not slow the page."""
        return f"{MOST_COUNTED}+" if self.waiting >= MOST_COUNTED else str(self.waiting)


def queues_of(user: User, audit: Audit) -> list[Queue]:
    return [queue for queue in _queues(user, audit) if queue.waiting]


def _queues(user: User, audit: Audit) -> Iterator[Queue]:
    granted = permissions_of(user, audit)
    if Permission.JUDGE in granted:
        yield Queue(_("Rate answers"), reverse("judging:queue"), waiting_count(user, audit))
    if Permission.CAPTURE in granted:
        address = reverse("observations:unchecked", args=[audit.slug])
        yield Queue(_("Check participants’ captures"), address, unchecked_count(user, audit))
    if Permission.REVIEW in granted:
        address = reverse("observations:removals", args=[audit.slug])
        yield Queue(_("Decide on removals"), address, removals_count(user, audit))
    alarms = reverse("sentinels:alarms", args=[audit.slug])
    if Permission.REVIEW in granted:
        yield Queue(_("Review alarms"), alarms, open_count(user, audit))
        if request := awaiting_approval(user, audit):
            yield Queue(_("Approve or reject a card"), request.get_absolute_url(), 1)
    if Permission.MANAGE in granted and audit.wave_set.filter(opened_at=None).exists():
        yield Queue(_("Accept incident monitoring"), alarms, len(visible_proposals(user, audit)))
