"""Naming a slot's people, for leads who recruit them themselves."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Q
from django.utils.translation import gettext as _

from panels.audits import policies
from panels.audits.permissions import Permission, require
from panels.core.errors import Refused
from panels.core.models import User
from panels.fieldwork import slots
from panels.fieldwork.lasting import NOT_A_PSEUDONYM, USE_A_PSEUDONYM
from panels.fieldwork.models import Assignment, Claim, Contact, Participant, Slot
from panels.fieldwork.private_links import give_links
from panels.fieldwork.texts import fold
from panels.method.vocabulary import HOME_PANELS, Panel


class Person(NamedTuple):
    """An empty pseudonym stands for a new person."""

    pseudonym: str = ""
    contact: str = ""


@transaction.atomic
def name_people(slot: Slot, people: Sequence[Person], *, actor: User) -> None:
    """Set the main participant and the reserves, in order, and give them links.

    Once a slot is under way its people are fixed, and only their contact details can change.
    """
    require(actor, Permission.MANAGE, slot.audit)
    audit = policies.lock(slot.audit)  # Two slots cannot take one person at the same moment.
    slot = slots.lock(slot.pk)
    slots.require_not_closed(slot.wave)
    slots.line_up(audit, [slot])
    line = list(slot.assignments.select_related("participant").order_by("rank"))
    if len(people) > len(line):
        raise ValidationError(_("This slot has room for %(count)s people.") % {"count": len(line)})
    named = list(zip(line, people, strict=False))
    leaving = [place for place, person in named if person.pseudonym not in ("", str(place))]
    under_way = _under_way(slot)
    if leaving and under_way:
        raise Refused(_("This slot is under way, so its people are fixed."), rule="N32")

    Assignment.objects.filter(pk__in=[place.pk for place in leaving]).delete()
    Contact.objects.filter(participant__assignments__in=[place for place, _p in named]).delete()
    _forget_unplaced([place.participant_id for place in leaving])
    for place, person in named:
        participant = place.participant
        if place in leaving:
            participant = _admit(slot, person.pseudonym)
            slots.assign(slot, place.rank, participant).save()
        if person.contact:
            _keep_contact(participant, person.contact)
    if not under_way:
        give_links(audit, [slot])
    ids = list(slot.assignments.order_by("rank").values_list("participant", flat=True))
    audit.log("slot.named", actor=actor, slot=slot.number, participants=ids)


def _under_way(slot: Slot) -> bool:
    claimed = Claim.objects.filter(assignment__slot=slot).exists()
    return claimed or slot.turn > 0 or slot.state != Slot.State.OPEN


def _forget_unplaced(participants: list[int]) -> None:
    Contact.objects.filter(participant__in=participants, participant__assignments=None).delete()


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
        places.filter(weighted=True).exists() or answers.filter(panel__in=HOME_PANELS).exists()
    ):
        message = _("%(name)s already has a weighted place, and a person counts once.")
        raise Refused(message % name, rule="N21")
    return participant


def _keep_contact(participant: Participant, details: str) -> None:
    if participant.erased_at:
        raise Refused(_("%(name)s was erased, and cannot take part again.") % {"name": participant})
    contact = Contact(participant=participant, details=details, folded=fold(details))
    contact.clean_fields()
    Contact.objects.filter(participant=participant).delete()
    same = Contact.objects.filter(participant__audit=participant.audit_id, folded=contact.folded)
    if other := same.first():
        message = _("These contact details are those of %(name)s, and a person counts once.")
        raise Refused(message % {"name": other.participant}, rule="N21")
    contact.save(force_insert=True)
