from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from panels.core.models import User
from panels.fieldwork import evidence, holds, keys, slots, vendors
from panels.fieldwork.models import (
    Claim,
    Contact,
    ErasedAnswer,
    ErasedId,
    Evidence,
    Observation,
    ObservationText,
    Participant,
    Slot,
    Tag,
    ValidityNote,
)
from panels.fieldwork.personal_details import PEOPLE_FOR_A_LABEL
from panels.fieldwork.record_rules import LABELS


def lock_places(participant: Participant) -> None:
    """An arrival or a capture that is under way finishes first, and is erased too."""
    vendors.lock_entrance(participant.audit)
    list(slots.locked(Slot.objects.filter(assignments__participant=participant).order_by("number")))
    # An auditor who asks has no place.
    Participant.objects.select_for_update(no_key=True).get(pk=participant.pk)


@transaction.atomic
def erase_participant(participant: Participant, *, actor: User | None) -> None:
    """Remove a person's contact details, vendor id, text, tags and links to files. Verdicts stay.

    The caller checks the actor. It calls this last in its transaction, since this writes the
    ledger, and `evidence.settle` afterwards.
    """
    audit = participant.audit
    lock_places(participant)
    Participant.objects.filter(pk=participant.pk, erased_at=None).update(erased_at=timezone.now())
    participant.observations.filter(awaits_check=True).update(awaits_check=False)
    Contact.objects.filter(participant=participant).delete()
    if claim := Claim.objects.filter(participant=participant).first():
        _erase_claim(claim)
    _erase_rare_labels(participant)
    _erase_texts(audit.pk, participant.observations.all())
    audit.log("participant.erased", actor=actor, participant=participant.pk)


@transaction.atomic
def erase_answer(answer: Observation, *, actor: User | None) -> None:
    """Remove one answer's text, tags and links to files. Call it like `erase_participant`."""
    ErasedAnswer.objects.create(observation=answer)
    _erase_texts(answer.audit_id, Observation.objects.filter(pk=answer.pk))
    answer.audit.log("answer.erased", actor=actor, observation=answer.code)


def _erase_texts(audit_id: int, observations: QuerySet[Observation]) -> None:
    ValidityNote.objects.filter(validity_check__observation__in=observations).delete()
    Tag.objects.filter(observation__in=observations).delete()
    ObservationText.objects.filter(observation__in=observations).delete()
    evidence.unlink(audit_id, Evidence.objects.filter(observation__in=observations))


def _erase_rare_labels(participant: Participant) -> None:
    """What few people typed may be about themselves, and is on no card.

    An imported label stays, since its import's digest covers it.
    """
    captured = participant.observations.exclude(origin=Observation.Origin.IMPORT)
    for name in LABELS:
        for label in set(captured.values_list(name, flat=True)) - {""}:
            people = participant.audit.observations.filter(**{name: label}).values("participant")
            if people.distinct().count() < PEOPLE_FOR_A_LABEL:
                captured.filter(**{name: label}).update(**{name: ""})


def _erase_claim(claim: Claim) -> None:
    """A place that they left unanswered is free again, and uses up no reserve."""
    place = claim.place
    if place and (place.slot.turn, place.slot.state) == (place.rank, Slot.State.OPEN):
        holds.release(place.slot)
    ErasedId.objects.get_or_create(digest=keys.id_digest(claim.audit_id, claim.vendor_id))
    claim.delete()
