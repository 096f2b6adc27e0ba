from django.db import transaction
from django.utils import timezone

from panels.audits.permissions import Permission, require
from panels.core.models import User
from panels.fieldwork import evidence, slots
from panels.fieldwork.models import (
    Claim,
    Contact,
    Evidence,
    ObservationText,
    Participant,
    Slot,
    Tag,
    ValidityNote,
)


@transaction.atomic
def erase_participant(participant: Participant, *, actor: User) -> None:
    """Remove a person's contact details, vendor id, text, tags and links to files. Verdicts stay.

    Call this last in a transaction, since it writes the ledger, and `evidence.settle` after it.
    """
    audit = participant.audit
    require(actor, Permission.MANAGE, audit)
    # A capture that is under way finishes first, and is erased too.
    list(slots.locked(Slot.objects.filter(assignments__participant=participant).order_by("number")))
    Participant.objects.filter(pk=participant.pk, erased_at=None).update(erased_at=timezone.now())
    participant.observations.filter(awaits_check=True).update(awaits_check=False)
    Contact.objects.filter(participant=participant).delete()
    Claim.objects.filter(assignment__participant=participant).delete()
    ValidityNote.objects.filter(validity_check__observation__participant=participant).delete()
    Tag.objects.filter(observation__participant=participant).delete()
    ObservationText.objects.filter(observation__participant=participant).delete()
    evidence.unlink(audit.pk, Evidence.objects.filter(observation__participant=participant))
    audit.log("participant.erased", actor=actor, participant=participant.pk)
