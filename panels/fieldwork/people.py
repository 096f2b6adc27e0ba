"""Naming a slot's people, for leads who recruit them themselves."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _

from panels.audits import policies
from panels.audits.permissions import Permission, require
from panels.core.errors import Refused
from panels.core.models import User
from panels.fieldwork import slots
from panels.fieldwork.models import Assignment, Claim, Contact, Participant, Slot
from panels.fieldwork.personal_details import NOT_A_PSEUDONYM, USE_A_PSEUDONYM
from panels.fieldwork.private_links import give_links
from panels.method.vocabulary import HOME_PANELS, Panel
from panels.tables.spelling import fold


class Person(NamedTuple):
    """What is left out stays as it is. An empty `contact` removes the details."""

    pseudonym: str = ""
    contact: str | None = None


def people_of(slot: Slot) -> list[Person]:
    """A slot's line, which is blank until the slot first needs people."""
    line = [Person(str(place), _contact(place)) for place in _line(slot)]
    return line or [Person(contact="")] * (slot.audit.reserves + 1)


@transaction.atomic
def name_people(slot: Slot, people: Sequence[Person], *, actor: User) -> None:
    """Set the main participant and the reserves, in order, and give them links.

    A link stays with its person, under a new pseudonym or at another rank. Once a slot is under
    way its people are fixed, and only their contact details can change.
    """
    require(actor, Permission.MANAGE, slot.audit)
    audit = policies.lock(slot.audit)  # Two slots cannot take one person at the same moment.
    slot = slots.lock(slot.pk)
    slots.require_not_closed(slot.wave)
    stored = people_of(slot)
    if len(people) > len(stored):
        message = _("This slot has room for %(count)s people.")
        raise ValidationError(message % {"count": len(stored)})
    if all(
        new.pseudonym in ("", old.pseudonym) and new.contact in (None, old.contact)
        for old, new in zip(stored, people, strict=False)
    ):
        return
    slots.line_up(audit, [slot])
    named = {
        place: Person(person.pseudonym or str(place), person.contact)
        for place, person in zip(_line(slot), people, strict=False)
    }
    under_way = _under_way(slot)
    if under_way and any(person.pseudonym != str(place) for place, person in named.items()):
        raise Refused(_("This slot is under way, so its people are fixed."), rule="N32")
    _rearrange(slot, named)
    if not under_way:
        give_links(audit, [slot])
    ids = list(slot.assignments.order_by("rank").values_list("participant", flat=True))
    audit.log("slot.named", actor=actor, slot=slot.number, participants=ids)


def _rearrange(slot: Slot, named: dict[Assignment, Person]) -> None:
    leaving = [place for place, person in named.items() if person.pseudonym != str(place)]
    Assignment.objects.filter(pk__in=[place.pk for place in leaving]).delete()
    contacts: list[tuple[Participant, str]] = []
    for place, person in named.items():
        before = _place_before(place, named)
        participant, details = place.participant, person.contact
        if place in leaving:
            participant = _admit(slot, person.pseudonym)
            _reassign(slots.assign(slot, place.rank, participant), before)
        if before and details is None and not before.participant.assignments.exists():
            details = _contact(before) or None  # They go with the person to the new pseudonym.
        if details or (before and details is not None and _contact(before)):
            contacts.append((participant, details))
    # All go first, so that two people can swap theirs.
    gone = [place.participant_id for place in leaving]
    Contact.objects.filter(participant__in=gone, participant__assignments=None).delete()
    Contact.objects.filter(participant__in=[participant for participant, _new in contacts]).delete()
    for participant, details in contacts:
        if details:
            _keep_contact(participant, details)


def _place_before(place: Assignment, named: dict[Assignment, Person]) -> Assignment | None:
    """Where the person who is now named for a place stood in the line, unless they are new.

    A new pseudonym is the same person, unless it comes with other contact details.
    """
    person = named[place]
    if moved := [other for other in named if str(other) == person.pseudonym]:
        return moved[0]
    stays = any(str(place) == other.pseudonym for other in named.values())
    details = {fold(details) for details in (_contact(place), person.contact) if details}
    return None if stays or len(details) > 1 or place.participant.erased_at else place


def _reassign(place: Assignment, before: Assignment | None) -> None:
    """The id, the version and the signed name are all that a link holds."""
    if before:
        place.pk, place.link_version = before.pk, before.link_version
        place.link_name, place.consented_at = before.signed_name, before.consented_at
    place.save(force_insert=True)


def _line(slot: Slot) -> QuerySet[Assignment]:
    return slot.assignments.select_related("participant__contact").order_by("rank")


def _contact(place: Assignment) -> str:
    return str(getattr(place.participant, "contact", ""))


def _under_way(slot: Slot) -> bool:
    claimed = slot.assignments.filter(Q(claims__isnull=False) | Q(arrival__isnull=False)).exists()
    return claimed or slot.turn > 0 or slot.state != Slot.State.OPEN


def _admit(slot: Slot, pseudonym: str) -> Participant:
    Participant(pseudonym=pseudonym).clean_fields(exclude=["audit", "erased_at"])
    if re.search(NOT_A_PSEUDONYM, pseudonym):
        raise ValidationError(_(USE_A_PSEUDONYM))
    participant, _new = slot.audit.participants.get_or_create(pseudonym=pseudonym)
    places, answers = participant.assignments.all(), participant.observations.all()
    name = {"name": pseudonym}
    if participant.erased_at:
        raise Refused(_("%(name)s was erased, and cannot take part again.") % name)
    if slot.panel == Panel.REPLICATION and (places.exists() or answers.exists()):
        raise Refused(_("A replication needs new people, and %(name)s is not new.") % name)
    if places.filter(Q(slot=slot) | Q(slot__panel=Panel.REPLICATION)).exists():
        raise Refused(_("%(name)s is already in this slot, or in a replication.") % name)
    if slot.panel in HOME_PANELS and (
        places.filter(weighted=True).exists()
        or answers.filter(panel__in=HOME_PANELS).exists()
        # An arrival who lost their slot can still come back to another.
        or Claim.objects.filter(participant=participant, entry__panel__in=HOME_PANELS).exists()
    ):
        message = _("%(name)s already has a weighted place, and a person counts once.")
        raise Refused(message % name, rule="N21")
    return participant


def _keep_contact(participant: Participant, details: str) -> None:
    if participant.erased_at:
        raise Refused(_("%(name)s was erased, and cannot take part again.") % {"name": participant})
    contact = Contact(participant=participant, details=details, folded=fold(details))
    contact.clean_fields()
    same = Contact.objects.filter(participant__audit=participant.audit_id, folded=contact.folded)
    if other := same.first():
        message = _("These contact details are those of %(name)s, and a person counts once.")
        raise Refused(message % {"name": other.participant}, rule="N21")
    contact.save(force_insert=True)
