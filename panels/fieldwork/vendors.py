"""Entry links, through which a recruitment vendor's participants claim a cell's slots in order."""

import re
from hashlib import sha256

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from panels.audits import policies
from panels.audits.models import Audit
from panels.audits.permissions import Permission, require
from panels.core.errors import Refused
from panels.core.models import User
from panels.fieldwork import holds, keys, slots
from panels.fieldwork.models import Claim, EntryLink, Slot
from panels.fieldwork.participation import note_consent

VENDOR_ID = re.compile(r"[A-Za-z0-9_.:@+=-]{1,100}")


@transaction.atomic
def make_entry_links(audit: Audit, chosen: QuerySet[Slot], *, actor: User) -> int:
    """Give each cell of the chosen slots an entry link if it has none, and count the new ones."""
    require(actor, Permission.MANAGE, audit)
    policies.lock(audit)
    cell = ("wave_id", "panel", "country", "language")
    wanted = chosen.filter(audit=audit, wave__closed_at=None).values_list(*cell).distinct()
    new = set(wanted) - set(audit.entry_links.filter(revoked_at=None).values_list(*cell))
    made = EntryLink.objects.bulk_create(
        EntryLink(audit=audit, **dict(zip(cell, values, strict=True))) for values in sorted(new)
    )
    if made:
        audit.log("entry_links.made", actor=actor, links=[link.pk for link in made])
    return len(made)


@transaction.atomic
def revoke_entry_link(entry: EntryLink, *, actor: User) -> None:
    """Nobody else can arrive. Those who have a place keep it."""
    require(actor, Permission.MANAGE, entry.audit)
    if EntryLink.objects.filter(pk=entry.pk, revoked_at=None).update(revoked_at=timezone.now()):
        entry.audit.log("entry_link.revoked", actor=actor, link=entry.pk)


def live_links(audit: Audit) -> QuerySet[EntryLink]:
    live = audit.entry_links.filter(revoked_at=None, wave__closed_at=None)
    return live.select_related("wave").order_by("pk")


def check_vendor_id(vendor_id: str) -> str:
    if not VENDOR_ID.fullmatch(vendor_id := vendor_id.strip()):
        raise ValidationError(
            _("This link lacks your participant id. Open it again from the recruiter’s site.")
        )
    return vendor_id


@transaction.atomic
def claim_slot(key: str, vendor_id: str, device: str) -> str:
    """Take the cell's first free slot, with consent, and return the key of its private link.

    `device` is a secret of the caller's. With it, and only with it, an id finds its place again.
    """
    entry = keys.entry_with(key)
    vendor_id = check_vendor_id(vendor_id)
    # One arrival at a time in an audit keeps the order, and lets no id in twice. They queue at its
    # first entry link, since an import holds the audit's own row for as long as it takes.
    entry.audit.entry_links.select_for_update(no_key=True).earliest("pk")
    device = sha256(device.encode()).hexdigest()
    if claim := Claim.objects.filter(audit=entry.audit, vendor_id=vendor_id).first():
        if claim.device != device or not _cell(entry).filter(pk=claim.assignment.slot_id).exists():
            raise Refused(_("You have already taken part in this study."))
        return keys.private_key(claim.assignment, claim.link_version)
    slots.require_open(entry.wave)
    slot = holds.hold_next(_cell(entry), None)
    if slot is None:
        raise Refused(_("This study has all the people it needs for now. Thank you."))
    person = slots.person_at(slot, slot.turn)
    if person.participant.erased_at:  # just now, after the slot was chosen
        raise slots.participant_erased()
    Claim.objects.create(
        audit=entry.audit,
        assignment=person,
        link_version=person.link_version,
        vendor_id=vendor_id,
        device=device,
    )
    note_consent(person)
    return keys.private_key(person)


def _cell(entry: EntryLink) -> QuerySet[Slot]:
    return entry.audit.slots.filter(
        wave=entry.wave, panel=entry.panel, country=entry.country, language=entry.language
    )
