"""Who answers in a slot: its line of people, and whose turn it is."""

import secrets
from collections.abc import Iterator, Sequence
from uuid import UUID

from django.db import transaction
from django.db.models import Max, QuerySet
from django.utils.translation import gettext as _

from panels.audits.models import Audit, Wave
from panels.audits.permissions import Permission, require
from panels.core.database.prepared import insert, one_or_404, prepared
from panels.core.errors import Refused
from panels.core.models import User
from panels.fieldwork.models import Assignment, Participant, Replacement, Slot
from panels.method.vocabulary import HOME_PANELS
from panels.tables.batches import batched

BATCH = 500


def locked(slots: QuerySet[Slot], *, skip_busy: bool = False) -> QuerySet[Slot]:
    return slots.select_for_update(no_key=True, of=["self"], skip_locked=skip_busy)


def lock(slot_id: int) -> Slot:
    return locked(Slot.objects.select_related("wave", "audit")).get(pk=slot_id)


def lock_numbered(audit: Audit, number: int) -> Slot:
    slot = one_or_404(_lock_numbered(audit.pk, number))
    slot.audit = audit
    return slot


@prepared
def _lock_numbered(audit_id: int, number: int) -> QuerySet[Slot]:
    return locked(Slot.objects.select_related("wave")).filter(audit=audit_id, number=number)


def in_batches(slots: QuerySet[Slot]) -> Iterator[QuerySet[Slot]]:
    """The numbers are read once, or each batch might search the whole audit for its own."""
    ordered = slots.order_by("number")
    for numbers in batched(ordered.values_list("number", flat=True), BATCH):
        yield ordered.filter(number__range=(numbers[0], numbers[-1]))


def require_open(wave: Wave) -> None:
    if wave.opened_at is None:
        raise Refused(_("This wave has not opened yet. Come back when it has."))
    require_not_closed(wave)


def require_not_closed(wave: Wave) -> None:
    if wave.closed_at:
        raise wave_closed()


def wave_closed() -> Refused:
    return Refused(_("This wave has closed, and takes no more answers."))


def no_reserve() -> Refused:
    return Refused(_("This slot has no reserve left. An amendment can add some."))


def participant_erased() -> Refused:
    return Refused(_("This participant was erased, so nothing more is stored about them."))


def new_participant(audit_id: int) -> Participant:
    return Participant(audit_id=audit_id, pseudonym=f"P-{secrets.token_hex(7).upper()}")


def assign(slot: Slot, rank: int, participant: Participant) -> Assignment:
    weighted = slot.panel in HOME_PANELS
    return Assignment(slot=slot, rank=rank, participant=participant, weighted=weighted)


def fill(places: Sequence[tuple[Slot, int]], amendment_id: UUID | None = None) -> list[Assignment]:
    """Give each pair of a locked slot and a rank a new pseudonym."""
    people = [new_participant(slot.audit_id) for slot, _rank in places]
    insert(*people)
    line = [assign(*place, person) for place, person in zip(places, people, strict=True)]
    for assignment in line:
        assignment.amendment_id = amendment_id
    insert(*line)
    return line


def line_up(audit: Audit, slots: Sequence[Slot]) -> dict[int, int]:
    """Give locked slots their people where they have none. Returns each line's length by slot."""
    last = Assignment.objects.filter(slot__in=slots).values_list("slot").annotate(Max("rank"))
    lengths = {slot_id: rank + 1 for slot_id, rank in last}
    empty = [slot for slot in slots if slot.pk not in lengths]
    fill([(slot, rank) for slot in empty for rank in range(audit.reserves + 1)])
    return lengths | {slot.pk: audit.reserves + 1 for slot in empty}


def person_at(slot: Slot, rank: int) -> Assignment:
    """The person at a rank of a locked slot. A slot gets its people when it first needs them."""
    line = _line(slot.pk) or fill([(slot, place) for place in range(slot.audit.reserves + 1)])
    if not 0 <= rank < len(line):
        raise no_reserve()
    line[rank].slot = slot
    return line[rank]


@prepared
def _line(slot_id: int) -> QuerySet[Assignment]:
    return Assignment.objects.filter(slot=slot_id).select_related("participant").order_by("rank")


@prepared
def place_with_id(pk: int) -> QuerySet[Assignment]:
    """One or none, with all that an answer through its link needs."""
    return Assignment.objects.filter(pk=pk).select_related(
        "participant", "slot__wave", "slot__audit"
    )


def add_reserves(audit: Audit, slots: QuerySet[Slot], count: int, *, amendment_id: UUID) -> None:
    """Lengthen each line. Call this inside `amending`."""
    for batch in in_batches(slots.filter(audit=audit)):
        found = list(locked(batch))
        lengths = line_up(audit, found)
        fill([(slot, lengths[slot.pk] + n) for slot in found for n in range(count)], amendment_id)
        if count:
            batch.filter(state=Slot.State.UNFILLED).update(state=Slot.State.OPEN)


def call_reserve(slot: Slot, reason: str, *, actor: User) -> None:
    """Pass a locked slot to the next person in its line."""
    Replacement.objects.create(
        assignment=person_at(slot, slot.turn),
        reason=reason,
        finished=slot.state == Slot.State.FINISHED,
        made_by=actor,
    )
    slot.turn += 1
    waiting = slot.assignments.filter(rank=slot.turn).exists()
    slot.state = Slot.State.OPEN if waiting else Slot.State.UNFILLED
    slot.held_until = slot.held_by = None
    slot.save(update_fields=["turn", "state", "held_until", "held_by"])


@transaction.atomic
def replace_for_non_response(slot: Slot, rank: int, *, actor: User) -> Slot:
    """`rank` names who fell silent, so that a second click replaces nobody else.

    What they answered before they stopped still counts, so no outcome is removed this way.
    """
    require(actor, Permission.MANAGE, slot.audit)
    slot = lock(slot.pk)
    require_open(slot.wave)
    if rank != slot.turn:
        raise Refused(_("It is not this person’s turn, so nobody was replaced."))
    if slot.state == Slot.State.FINISHED:
        raise Refused(
            _("This person has responded. Only a breach of the protocol can replace them."),
            rule="N32",
        )
    stopped = slot.state == Slot.State.STARTED
    call_reserve(slot, Replacement.STOPPED if stopped else Replacement.NO_RESPONSE, actor=actor)
    slot.audit.log("participant.replaced", actor=actor, slot=slot.number, rank=rank)
    return slot
