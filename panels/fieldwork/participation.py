"""What the holder of a private link can do. The key is their only credential."""

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from panels.core.errors import Refused
from panels.fieldwork import capture, keys, slots
from panels.fieldwork.capture import Capture, Receipt
from panels.fieldwork.models import Assignment, Slot


@transaction.atomic
def give_consent(key: str) -> None:
    person = _lock(key)
    capture.require_turn(person.slot, person.rank)
    if not person.consented_at:
        note_consent(person)


def note_consent(person: Assignment) -> None:
    person.consented_at = timezone.now()
    person.save(update_fields=["consented_at"])
    slot = person.slot
    slot.audit.log("participant.consented", actor=None, slot=slot.number, rank=person.rank)


def submit(key: str, sent: Capture) -> Receipt:
    keys.person_with(key)  # No picture is read for a stranger.
    screenshots = capture.check(sent)
    with transaction.atomic():
        person = _lock(key)
        require_consent(person)
        return capture.record(person, sent, screenshots, actor=None)


def require_consent(person: Assignment) -> None:
    if not person.consented_at:
        raise Refused(_("Agree to take part first."))


def has_finished(person: Assignment) -> bool:
    return (person.slot.turn, person.slot.state) == (person.rank, Slot.State.FINISHED)


def completion_code(person: Assignment) -> str:
    """For a vendor's participant, once they have finished."""
    if has_finished(person) and person.claims.filter(expired=False).exists():
        return keys.completion_code(person.participant.pseudonym, person.slot.audit.slug)
    return ""


def _lock(key: str) -> Assignment:
    """Read again once the slot is locked: the link may have been revoked meanwhile."""
    slots.lock(keys.person_with(key).slot_id)
    return keys.person_with(key)
