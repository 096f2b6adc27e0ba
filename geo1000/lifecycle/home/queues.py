"""What waits for one person in one audit."""

from collections.abc import Iterator
from dataclasses import dataclass

from django.db.models import Count, Q
from django.urls import reverse
from django.utils.translation import gettext as _

from geo1000.lifecycle.home.waiting import waves_to_hand_over
from geo1000.publishing.reports.sealing import drafts_to_review
from geo1000.publishing.requests import awaiting_approval
from panels.audits.models import Audit
from panels.audits.permissions import Permission, permissions_of
from panels.collecting.runs.progress import stalled_lanes
from panels.core.models import User
from panels.fieldwork.models import Slot
from panels.fieldwork.validity import unchecked
from panels.judging.alone import hold_up
from panels.judging.appeals import without_a_judge
from panels.judging.blinding import Visibility
from panels.judging.labels.drawing import undrawn_waves
from panels.judging.queue import MOST_COUNTED, waiting_count
from panels.method.vocabulary import Panel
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
        yield from _judging(user, audit, leads=Permission.MANAGE in granted)
    if Permission.CAPTURE in granted:
        address = reverse("observations:unchecked", args=[audit.slug])
        yield Queue(_("Check participants’ captures"), address, unchecked_count(user, audit))
    if Permission.CAPTURE in granted or Permission.MANAGE in granted:
        yield from _escalations_samples(audit)
    if Permission.MANAGE in granted:
        yield from _collecting_and_drawing(audit)
    if Permission.REVIEW in granted:
        address = reverse("observations:removals", args=[audit.slug])
        yield Queue(_("Decide on removals"), address, removals_count(user, audit))
    alarms = reverse("sentinels:alarms", args=[audit.slug])
    if Permission.REVIEW in granted:
        yield Queue(_("Review alarms"), alarms, open_count(user, audit))
        if request := awaiting_approval(user, audit):
            yield Queue(_("Approve or reject a card"), request.get_absolute_url(), 1)
        drafts = drafts_to_review(user, audit).count()
        yield Queue(
            _("Approve or reject a report"), reverse("reports:list", args=[audit.slug]), drafts
        )
    if Permission.MANAGE in granted and audit.wave_set.filter(opened_at=None).exists():
        yield Queue(_("Accept incident monitoring"), alarms, len(visible_proposals(user, audit)))
    if Permission.MANAGE in granted and audit.kind == Audit.Kind.LIVE:
        address = reverse("publishing:publish", args=[audit.slug])
        ready = waves_to_hand_over().filter(audit=audit).count()
        yield Queue(_("Publish the closed waves"), address, ready)
        address = reverse("replies:list", args=[audit.slug])
        yield Queue(_("Find a judge for disputed verdicts"), address, len(without_a_judge(audit)))


def _judging(user: User, audit: Audit, *, leads: bool) -> Iterator[Queue]:
    if to_rate := waiting_count(user, audit):
        yield Queue(_("Rate answers"), reverse("judging:queue"), to_rate)
    elif leads and (held := hold_up(user, audit)):
        yield Queue(*held)


def _collecting_and_drawing(audit: Audit) -> Iterator[Queue]:
    if audit.is_question_audit or audit.assisted:
        stalled = stalled_lanes().filter(run__audit=audit).count()
        yield Queue(_("Resume collecting"), reverse("collecting:run", args=[audit.slug]), stalled)
    if undrawn := waves_to_draw(audit):
        address = reverse("labels:wave", args=[audit.slug, undrawn[0]])
        yield Queue(_("Draw the checks"), address, len(undrawn))


def _escalations_samples(audit: Audit) -> Iterator[Queue]:
    """A reviewer draws these in the middle of a wave, and cannot go on until they are answered."""
    titles = {
        Panel.REPLICATION: _("Fill the slots of a replication"),
        Panel.TARGETED: _("Fill the slots of a targeted sample"),
    }
    unanswered = Q(state=Slot.State.OPEN, wave__opened_at__isnull=False, wave__closed_at=None)
    drawn = audit.slots.filter(panel__in=titles).values_list("panel").order_by("panel")
    slots = reverse("fieldwork:slots", args=[audit.slug])
    for panel, left in drawn.annotate(left=Count("pk", filter=unanswered)):
        yield Queue(titles[Panel(panel)], f"{slots}?panel={panel}&state={Slot.State.OPEN}", left)


def waves_to_draw(audit: Audit) -> list[int]:
    """Closed ones, whose checks wait for the lead."""
    if not (undrawn := undrawn_waves(audit)):
        return []
    closed = audit.wave_set.filter(number__in=undrawn, closed_at__isnull=False)
    return list(closed.values_list("number", flat=True))


def unchecked_count(user: User, audit: Audit) -> int:
    """Counting stops at `MOST_COUNTED`."""
    return unchecked(Visibility(user, audit).observations)[:MOST_COUNTED].count()


def removals_count(user: User, audit: Audit) -> int:
    """Counting stops at `MOST_COUNTED`."""
    return Visibility(user, audit).removals[:MOST_COUNTED].count()
