"""Keeping a free slot for an auditor, or for a vendor's participant, while they ask."""

from datetime import timedelta

from django.db import transaction
from django.db.models import Exists, F, OuterRef, Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from panels.audits.models import Audit
from panels.audits.permissions import Permission, require
from panels.core.errors import Refused
from panels.core.models import User
from panels.fieldwork.models import Assignment, Claim, Slot
from panels.fieldwork.slots import locked

HOLD = timedelta(hours=1)


def free(slots: QuerySet[Slot]) -> QuerySet[Slot]:
    """Those that wait for nobody in particular."""
    idle = Q(held_until=None) | Q(held_until__lt=timezone.now())
    return slots.filter(idle, state=Slot.State.OPEN, invited=False)


def release(slot: Slot) -> None:
    """End an idle claim on a locked slot, so that whoever made it can no longer answer."""
    if slot.held_until:
        place = slot.assignments.filter(rank=slot.turn)
        place.update(link_version=F("link_version") + 1, consented_at=None)
        Claim.objects.filter(assignment__in=place).update(expired=True)


def take_from_arrival(slot: Slot, auditor: User) -> None:
    """Only an idle claim gives way, or the auditor's answer would count as the arrival's."""
    if not free(Slot.objects.filter(pk=slot.pk)).exists():
        raise Refused(_("A vendor’s participant has this slot. Take another one."))
    release(slot)
    hold(slot, auditor)


def hold_next(slots: QuerySet[Slot], holder: User | None) -> Slot | None:
    """Keep the first free slot for one person. Whoever comes at the same moment gets the next."""
    erased = Assignment.objects.filter(
        slot=OuterRef("pk"), rank=OuterRef("turn"), participant__erased_at__isnull=False
    )
    slot = locked(free(slots).exclude(Exists(erased)), skip_busy=True).order_by("number").first()
    if slot:
        release(slot)
        hold(slot, holder)
    return slot


def hold(slot: Slot, holder: User | None) -> None:
    slot.held_until, slot.held_by = timezone.now() + HOLD, holder
    slot.save(update_fields=["held_until", "held_by"])


@transaction.atomic
def take_slot(audit: Audit, *, actor: User, country: str = "", language: str = "") -> Slot:
    """The auditor's next slot: one that is kept for them, or else the first free one."""
    require(actor, Permission.CAPTURE, audit)
    wave = audit.wave_under_way()
    if wave is None:
        raise Refused(_("No wave is open."))
    cell = {name: code for name, code in [("country", country), ("language", language)] if code}
    slots = audit.slots.filter(wave=wave, **cell)
    kept = slots.filter(held_by=actor, state=Slot.State.OPEN)
    if slot := locked(kept).order_by("number").first():
        hold(slot, actor)
        return slot
    if slot := hold_next(slots, actor):
        return slot
    if slots.filter(state=Slot.State.OPEN, invited=True).exists():
        raise Refused(_("No slot is free: those with private links wait for their own people."))
    if cell:
        raise Refused(_("No slot is free for this country and language."))
    raise Refused(_("No slot is free in this wave."))
