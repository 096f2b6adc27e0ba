"""Keeping a free slot for an auditor, or for a vendor's participant, while they ask."""

from datetime import timedelta

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from panels.audits.models import Audit
from panels.audits.permissions import Permission, require
from panels.core.errors import Refused
from panels.core.models import User
from panels.fieldwork.models import Assignment, Claim, Participant, Slot
from panels.fieldwork.slots import locked, new_participant, person_at

HOLD = timedelta(hours=1)


def free(slots: QuerySet[Slot]) -> QuerySet[Slot]:
    """Those that wait for nobody in particular."""
    idle = Q(held_until=None) | Q(held_until__lt=timezone.now())
    return slots.filter(idle, state=Slot.State.OPEN, invited=False)


def on_offer(slots: QuerySet[Slot]) -> QuerySet[Slot]:
    """The free ones that can take an answer."""
    erased = Assignment.objects.filter(
        slot=OuterRef("pk"), rank=OuterRef("turn"), participant__erased_at__isnull=False
    )
    return free(slots).exclude(Exists(erased))


def release(slot: Slot) -> None:
    """Take a locked, unanswered slot from the vendor's participant who has it, if one does."""
    if not slot.held_until or slot.held_by_id:
        return
    place = person_at(slot, slot.turn)
    claim = Claim.objects.filter(place=place)
    if claim.exists():
        nobody_yet = new_participant(slot.audit_id)
        nobody_yet.save()
        place.link_version += 1
        place.consented_at = None
        hand_over(place, nobody_yet)
        claim.update(place=None)
    slot.held_until = None
    slot.save(update_fields=["held_until"])


def hand_over(place: Assignment, participant: Participant) -> None:
    """The database allows this only to or from the arrival whose claim names the place."""
    place.link_name = place.signed_name
    place.participant = participant
    place.save()


def require_unattended(slot: Slot, auditor: User) -> None:
    """For an auditor's page, before they type."""
    agreed = slot.assignments.filter(rank=slot.turn).exclude(consented_at=None).exists()
    _require_unattended(slot, auditor, agreed=agreed)


def person_for_auditor(slot: Slot, rank: int, auditor: User) -> Assignment:
    """The place in a locked slot that an auditor records for. Only an idle claim gives way."""
    person = person_at(slot, rank)
    if rank == slot.turn:
        _require_unattended(slot, auditor, agreed=bool(person.consented_at))
        if slot.held_until and not slot.held_by_id:
            release(slot)
            hold(slot, auditor)
            return person_at(slot, rank)
    return person


def _require_unattended(slot: Slot, auditor: User, *, agreed: bool) -> None:
    """Someone else may be typing an answer that the auditor's would shut out."""
    unanswered = slot.state == Slot.State.OPEN
    kept = slot.held_until is not None and slot.held_until >= timezone.now()
    if slot.held_until and not slot.held_by_id:
        if kept or not unanswered:
            raise Refused(_("A vendor’s participant has this slot. Take another one."))
    elif agreed and slot.state != Slot.State.FINISHED:
        raise Refused(
            _(
                "The participant has begun to answer through their own link. Take another slot, "
                "or ask a lead to revoke that link."
            )
        )
    elif kept and unanswered and slot.held_by_id != auditor.pk:
        raise Refused(_("Another auditor has taken this slot. Take another one."))


def hold_next(slots: QuerySet[Slot], holder: User | None) -> Slot | None:
    """Keep the first free slot for one person. Whoever comes at the same moment gets the next.

    Nobody loses a slot while another is free, and then it is whoever has been idle longest.
    """
    offered = locked(on_offer(slots), skip_busy=True)
    slot = (
        offered.filter(held_until=None).order_by("number").first()
        or offered.order_by("held_until").first()
    )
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
    wave = audit.wave_set.under_way()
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
