"""Entry links, through which a recruitment vendor's participants claim a cell's slots in order.

Each arrival is a participant of their own, and stays that one if they move to another slot.
"""

import re
from hashlib import sha256
from urllib.parse import quote

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import QuerySet
from django.db.models.functions import Lower
from django.utils import timezone
from django.utils.translation import gettext as _

from panels.audits import policies
from panels.audits.models import Audit
from panels.audits.permissions import Permission, require
from panels.core.errors import Refused
from panels.core.models import User
from panels.core.names import pair_name, some_names
from panels.fieldwork import holds, keys, slots
from panels.fieldwork.models import Assignment, Claim, EntryLink, ErasedId, Slot
from panels.fieldwork.models.vendor import RETURNS

VENDOR_ID = re.compile(r"[A-Za-z0-9_.:@+=-]{1,100}")
Cell = tuple[int, str, str, str]  # a wave's key, a panel, a country and a language


class TurnedAway(Refused):
    """The person goes back to the vendor, if the entry link has an address for their case."""

    def __init__(self, message: str, address: str, vendor_id: str) -> None:
        self.return_url = return_url(address, vendor_id)
        super().__init__(message)


class RevokedEntry(TurnedAway, keys.DeadLink):
    pass


@transaction.atomic
def make_entry_links(audit: Audit, chosen: QuerySet[Slot], *, actor: User, **returns: str) -> int:
    """Give each cell of the chosen slots an entry link if it has none, and count the new ones."""
    require(actor, Permission.MANAGE, audit)
    _check_returns(returns)
    policies.lock(audit)
    cell = ("wave_id", "panel", "country", "language")
    wanted = set(chosen.filter(audit=audit, wave__closed_at=None).values_list(*cell).distinct())
    live = audit.entry_links.filter(revoked_at=None)
    if given := {name: value for name, value in returns.items() if value}:
        _require_applicable(wanted, unlike=set(live.exclude(**given).values_list(*cell)))
    new = wanted - set(live.values_list(*cell))
    made = EntryLink.objects.bulk_create(
        EntryLink(audit=audit, **dict(zip(cell, values, strict=True)), **returns)
        for values in sorted(new)
    )
    if made:
        audit.log("entry_links.made", actor=actor, links=[link.pk for link in made])
    return len(made)


@transaction.atomic
def set_returns(entry: EntryLink, *, actor: User, **returns: str) -> None:
    """Change some of `RETURNS`. That holds for those who have arrived already, too."""
    require(actor, Permission.MANAGE, entry.audit)
    _check_returns(returns)
    if EntryLink.objects.filter(pk=entry.pk).exclude(**returns).update(**returns):
        entry.audit.log("entry_link.changed", actor=actor, link=entry.pk)
    entry.refresh_from_db(fields=RETURNS)


@transaction.atomic
def revoke_entry_link(entry: EntryLink, *, actor: User) -> None:
    """Nobody else can arrive. Those who have a place keep it."""
    require(actor, Permission.MANAGE, entry.audit)
    if EntryLink.objects.filter(pk=entry.pk, revoked_at=None).update(revoked_at=timezone.now()):
        entry.audit.log("entry_link.revoked", actor=actor, link=entry.pk)


def live_links(audit: Audit) -> QuerySet[EntryLink]:
    live = audit.entry_links.filter(revoked_at=None, wave__closed_at=None)
    return live.select_related("wave").order_by("pk")


def _check_returns(returns: dict[str, str]) -> None:
    others = [field.name for field in EntryLink._meta.fields if field.name not in RETURNS]
    EntryLink(**returns).clean_fields(exclude=others)


def _require_applicable(wanted: set[Cell], unlike: set[Cell]) -> None:
    """Addresses and a code reach every chosen cell or none, and change no link that is in use."""
    if not wanted:
        raise Refused(_("No link was made: these cells have no slots, or their wave has closed."))
    if clashing := wanted & unlike:
        message = _(
            "No link was made, because some of these cells have a link already, with other return"
            " addresses or another code: %(cells)s. Change those under “Edit”, or choose only"
            " cells without a link."
        )
        names = {pair_name(country, language) for _wave, _panel, country, language in clashing}
        raise Refused(message % {"cells": some_names(names, str)})


def return_url(address: str, vendor_id: str) -> str:
    return address.replace("{id}", quote(vendor_id, safe=""))


def claims_of(audit: Audit, vendor_id: str) -> QuerySet[Claim]:
    """An id is the same in upper and lower case."""
    claims = Claim.objects.alias(folded=Lower("vendor_id"))
    return claims.filter(audit=audit, folded=vendor_id.lower())


def lock_entrance(audit: Audit) -> None:
    """One arrival at a time in an audit keeps the order, and lets no id in twice.

    They queue at its first entry link, since an import holds the audit's own row for long.
    """
    audit.entry_links.select_for_update(no_key=True).order_by("pk").first()


def screen(entry: EntryLink, vendor_id: str, device: str) -> str | None:
    """Turn an arrival away, or give the key of the link that they have already. It only reads.

    `device` is a secret of the caller's. With it, and only with it, an id finds its place again.
    """
    vendor_id = _checked(vendor_id)
    earlier = claims_of(entry.audit, vendor_id).select_related("entry", "assignment__participant")
    for claim in earlier:
        if claim.device == _digest(device) and _cell(claim.entry) == _cell(entry):
            return keys.private_key(claim.assignment, claim.link_version)
    if earlier or ErasedId.objects.filter(pk=keys.id_digest(entry.audit_id, vendor_id)).exists():
        message = _("You have already taken part in this study.")
        raise TurnedAway(message, entry.repeat_url, vendor_id)
    if entry.revoked_at:
        raise RevokedEntry(str(keys.withdrawn()), entry.full_url, vendor_id)
    require_room(entry, vendor_id)
    return None


def require_room(entry: EntryLink, vendor_id: str) -> None:
    if entry.wave.closed_at:
        raise TurnedAway(str(slots.wave_closed()), entry.full_url, vendor_id)
    slots.require_open(entry.wave)
    if not holds.on_offer(_slots(entry)).exists():
        raise _full(entry, vendor_id)


@transaction.atomic
def claim_slot(key: str, vendor_id: str, device: str) -> str:
    """Take the cell's first free slot, with consent, and return the key of its private link."""
    entry = keys.entry_with(key, or_revoked=True)
    vendor_id = _checked(vendor_id)
    lock_entrance(entry.audit)
    if known := screen(entry, vendor_id, device):
        return known
    place = _free_place(entry, vendor_id)
    participant = slots.new_participant(entry.audit_id)
    participant.save()
    claim = Claim(
        audit=entry.audit,
        entry=entry,
        participant=participant,
        assignment=place,
        link_version=place.link_version,
        vendor_id=vendor_id,
        device=_digest(device),
        claimed_at=timezone.now(),
    )
    _seat(claim, place, "participant.consented")
    return keys.private_key(place)


def place_of(key: str) -> Assignment:
    """The place of a private link's holder. An arrival who lost theirs gets a free one."""
    try:
        return keys.person_with(key)
    except keys.Displaced as displaced:
        _seat_again(displaced.claim)
        return keys.person_with(key)


@transaction.atomic
def _seat_again(claim: Claim) -> None:
    lock_entrance(claim.audit)
    # Meanwhile they may have been erased, or seated by another request of theirs.
    if Claim.objects.filter(pk=claim.pk, place=None).exists():
        require_room(claim.entry, claim.vendor_id)
        _seat(claim, _free_place(claim.entry, claim.vendor_id), "participant.returned")


def _free_place(entry: EntryLink, vendor_id: str) -> Assignment:
    slot = holds.hold_next(_slots(entry), None)
    if slot is None:
        raise _full(entry, vendor_id)
    return slots.person_at(slot, slot.turn)


def _seat(claim: Claim, place: Assignment, event: str) -> None:
    claim.place = place
    claim.save()
    place.consented_at = claim.claimed_at
    holds.hand_over(place, claim.participant)
    claim.audit.log(
        event, actor=None, slot=place.slot.number, rank=place.rank, participant=claim.participant_id
    )


def _checked(vendor_id: str) -> str:
    if not VENDOR_ID.fullmatch(vendor_id := vendor_id.strip()):
        raise ValidationError(
            _("This link lacks your participant id. Open it again from the recruiter’s site.")
        )
    return vendor_id


def _digest(device: str) -> str:
    return sha256(device.encode()).hexdigest()


def _full(entry: EntryLink, vendor_id: str) -> TurnedAway:
    message = _("This study has all the people it needs for now. Thank you.")
    return TurnedAway(message, entry.full_url, vendor_id)


def _cell(entry: EntryLink) -> dict[str, object]:
    return {name: getattr(entry, name) for name in ("wave_id", "panel", "country", "language")}


def _slots(entry: EntryLink) -> QuerySet[Slot]:
    return entry.audit.slots.filter(**_cell(entry))
