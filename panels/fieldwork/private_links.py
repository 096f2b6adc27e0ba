"""Private links: a lead makes, exports and revokes them."""

from collections.abc import Iterator
from typing import Any

from django.contrib.humanize.templatetags.humanize import intcomma
from django.db import transaction
from django.db.models import F, QuerySet
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from panels.audits import policies
from panels.audits.models import Audit
from panels.audits.permissions import Permission, require
from panels.core import jobs
from panels.core.errors import Refused
from panels.core.models import Job, User
from panels.fieldwork import holds, slots
from panels.fieldwork.keys import private_url
from panels.fieldwork.models import Assignment, Claim, Slot

COLUMNS = (
    "slot", "wave", "panel", "country", "language", "rank", "their_turn", "participant", "contact",
    "link",
)  # fmt: skip


def start_inviting(audit: Audit, choice: dict[str, Any], *, actor: User) -> Job:
    """`choice` holds lookups on the audit's slots."""
    require(actor, Permission.MANAGE, audit)
    policies.require_frozen(audit)
    return jobs.enqueue(invite_job, _("Making links"), actor=actor, audit=audit.pk, choice=choice)


def invite_job(job: Job, audit: int, choice: dict[str, Any]) -> dict[str, Any]:
    assert job.actor
    stored = Audit.objects.get(pk=audit)
    count = invite(stored, stored.slots.filter(**choice), actor=job.actor, job=job)
    message = ngettext(
        "%(count)s more slot has private links.", "%(count)s more slots have private links.", count
    )
    url = reverse("fieldwork:links", args=[stored.slug])
    return {"count": count, "message": message % {"count": intcomma(count)}, "url": url}


def invite(audit: Audit, chosen: QuerySet[Slot], *, actor: User, job: Job | None = None) -> int:
    """Give links to the people of the chosen slots that are free, and count those slots.

    Each batch is a transaction, so capture goes on meanwhile, and a repeat does what is left.
    """
    require(actor, Permission.MANAGE, audit)
    free = holds.free(chosen.filter(audit=audit, wave__closed_at=None))
    total = free.count()
    invited = 0
    for batch in slots.in_batches(free):
        with transaction.atomic():
            if found := list(slots.locked(batch)):
                give_links(audit, found)
                audit.log("slots.invited", actor=actor, slots=[slot.number for slot in found])
                invited += len(found)
        if job:
            job.progress = invited / max(total, invited, 1)
    return invited


def give_links(audit: Audit, locked: list[Slot]) -> None:
    for slot in locked:
        holds.release(slot)
    slots.line_up(audit, locked)
    given = Slot.objects.filter(pk__in=[slot.pk for slot in locked])
    given.update(invited=True, held_until=None, held_by=None)


def link_rows(audit: Audit, chosen: QuerySet[Slot], *, actor: User) -> Iterator[tuple[object, ...]]:
    """The links that can still be used, under `COLUMNS`."""
    require(actor, Permission.MANAGE, audit)
    waiting = chosen.filter(audit=audit, invited=True, wave__closed_at=None)
    people = Assignment.objects.filter(rank__gte=F("slot__turn"), participant__erased_at=None)
    people = people.select_related("slot__wave", "participant__contact")
    return (
        _row(person)
        for batch in slots.in_batches(waiting.exclude(state=Slot.State.FINISHED))
        for person in people.filter(slot__in=batch).order_by("slot__number", "rank")
    )


@transaction.atomic
def revoke_link(slot: Slot, rank: int, *, actor: User) -> None:
    """The person's link stops working, and a new one takes its place."""
    require(actor, Permission.MANAGE, slot.audit)
    person = slots.lock(slot.pk).assignments.filter(rank=rank)
    # Whoever agreed may not have been the person for whom the link was meant.
    if not person.update(link_version=F("link_version") + 1, consented_at=None):
        raise Refused(_("Nobody has this place in the slot."))
    Claim.objects.filter(place__in=person).update(revoked=True)
    slot.audit.log("link.revoked", actor=actor, slot=slot.number, rank=rank)


def _row(person: Assignment) -> tuple[object, ...]:
    slot, participant = person.slot, person.participant
    return (
        *(slot.number, slot.wave.number, slot.panel, slot.country, slot.language),
        *(person.rank, person.rank == slot.turn, participant.pseudonym),
        str(getattr(participant, "contact", "")),
        private_url(person),
    )
