"""What the holder of a private link can do. The key is their only credential."""

from typing import NamedTuple

from django.db import transaction
from django.db.models import F, Q
from django.utils import timezone
from django.utils.translation import gettext as _

from panels.core.errors import Refused
from panels.fieldwork import capture, keys, slots, vendors
from panels.fieldwork.capture import Capture, Receipt
from panels.fieldwork.models import Assignment, Claim, Observation, Slot

# The places whose person has nothing left to answer, even if a reserve was called afterwards.
FINISHED = Q(slot__turn=F("rank"), slot__state=Slot.State.FINISHED) | Q(replacement__finished=True)


class Completion(NamedTuple):
    """What a vendor's participant takes back to the vendor."""

    completion_code: str = ""
    return_url: str = ""


def give_consent(key: str) -> None:
    place = vendors.place_of(key)
    with transaction.atomic():
        person = _lock(key, place.slot)
        slot = person.slot
        capture.require_turn(slot, person.rank)
        if not person.consented_at:
            person.consented_at = timezone.now()
            person.save(update_fields=["consented_at"])
            slot.audit.log("participant.consented", actor=None, slot=slot.number, rank=person.rank)


def submit(key: str, sent: Capture, slot: Slot | None = None) -> Receipt:
    """`slot` is the one that the key led to, if the caller has just looked it up."""
    slot = slot or vendors.place_of(key).slot  # No picture is read for a stranger.
    screenshots = capture.check(sent)
    with transaction.atomic():
        person = _lock(key, slot)
        require_consent(person)
        return capture.record(person, sent, screenshots, actor=None)


def require_consent(person: Assignment) -> None:
    if not person.consented_at:
        raise Refused(_("Agree to take part first."))


def has_finished(person: Assignment) -> bool:
    if person.rank < person.slot.turn:
        return Assignment.objects.filter(FINISHED, pk=person.pk).exists()
    return (person.slot.turn, person.slot.state) == (person.rank, Slot.State.FINISHED)


def sent_last_answer(person: Assignment) -> bool:
    """Whether the place's latest answer came through its link, and not from an auditor."""
    answers = [seen for seen in person.slot.observations.order_by("pk") if seen.rank == person.rank]
    return bool(answers) and answers[-1].origin == Observation.Origin.PARTICIPANT


def completion(person: Assignment) -> Completion:
    """Empty except for a vendor's participant who has finished."""
    claims = Claim.objects.filter(place=person).select_related("entry")
    if not has_finished(person) or not (claim := claims.first()):
        return Completion()
    own_code = keys.completion_code(person.participant.pseudonym, person.slot.audit.slug)
    address = vendors.return_url(claim.entry.complete_url, claim.vendor_id)
    return Completion(claim.entry.fixed_code or own_code, address)


def _lock(key: str, slot: Slot) -> Assignment:
    """Read again once the slot is locked: the link may have been revoked, or its holder moved."""
    slots.lock_numbered(slot.audit, slot.number)
    person = keys.person_with(key)
    return person if person.slot_id == slot.pk else _lock(key, person.slot)
