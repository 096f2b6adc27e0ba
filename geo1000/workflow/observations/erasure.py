"""Erasing a participant from fieldwork and judging at once."""

from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.urls import reverse
from django.utils.translation import gettext as _

from geo1000.workflow.full_bundle.actions import discard_full_bundles
from languages.erasure import erase_quoting_evidence
from panels.audits import policies
from panels.audits.models import Audit, Membership
from panels.audits.permissions import Permission, require
from panels.core import jobs
from panels.core.api.idempotency import erase_replies
from panels.core.imports.base import discard
from panels.core.models import Job, Upload, User
from panels.fieldwork import evidence, slots
from panels.fieldwork.erasure import erase_participant
from panels.fieldwork.models import Claim, Contact, Participant
from panels.fieldwork.texts import fold
from panels.judging.settling import erase_ratings
from sentinels.alarms.notes import erase_notes

MOST_FOUND = 50


def find_participants(audit: Audit, known_as: str) -> QuerySet[Participant]:
    """By pseudonym, by the vendor's id, or by a part of their contact details."""
    known_as = known_as.strip()
    if not known_as:
        return audit.participants.none()
    named = audit.participants.filter(pseudonym=known_as).values_list("pk")
    claims = Claim.objects.filter(audit=audit, vendor_id=known_as)
    contacts = Contact.objects.filter(participant__audit=audit, folded__contains=fold(known_as))
    keys = named.union(
        claims.values_list("assignment__participant"), contacts.values_list("participant")
    )
    return (
        audit.participants.filter(pk__in=keys).select_related("contact").order_by("pk")[:MOST_FOUND]
    )


def start_erasing(participant: Participant, *, actor: User) -> Job:
    """As a job, an erasure that is cut short runs again by itself."""
    require(actor, Permission.MANAGE, participant.audit)
    return jobs.enqueue(erase_job, _("Erasing a participant"), actor=actor, key=participant.pk)


def erase_job(job: Job, key: int) -> dict[str, Any]:
    assert job.actor
    participant = Participant.objects.get(pk=key)
    erase(participant, actor=job.actor)
    url = reverse("observations:erasure", args=[participant.audit.slug])
    return {"message": _("The participant is erased."), "url": url}


def erase(participant: Participant, *, actor: User) -> None:
    """Their contact details, text and files go, and so does what the team wrote about them."""
    require(actor, Permission.MANAGE, participant.audit)
    _erase_records(participant, actor)
    evidence.settle(participant.audit_id)


@transaction.atomic
def _erase_records(participant: Participant, actor: User) -> None:
    audit = participant.audit
    # A file that waits to be imported may hold their text too.
    for upload in Upload.objects.filter(options__slug=audit.slug):
        discard(upload)
    # Locks in the order that imports, captures and validity checks take them.
    policies.lock(audit)
    participant.refresh_from_db()
    if participant.erased_at:
        return
    list(slots.locked(audit.slots.filter(assignments__participant=participant).order_by("number")))
    erase_ratings(audit, participant.observations.all(), actor=actor)
    erase_notes(participant.observations.all())
    erase_quoting_evidence(participant)
    erase_replies(User.objects.filter(pk__in=Membership.history.filter(audit=audit).values("user")))
    erase_participant(participant, actor=actor)
    discard_full_bundles(audit)
    participant.refresh_from_db()
