"""Erasing a participant, or a single answer, from fieldwork and judging at once."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import Any
from unicodedata import decimal

from django.db import transaction
from django.db.models import QuerySet
from django.urls import reverse
from django.utils.translation import gettext as _

from geo1000.lifecycle.erasure.erasure_log import answers_brought_back, brought_back, log_erasures
from geo1000.publishing.full_bundle.actions import discard_full_bundles
from geo1000.publishing.models import ReportExcerpt
from languages.erasure import erase_quoting_evidence
from panels.audits import policies
from panels.audits.models import Audit, Membership
from panels.audits.permissions import Permission, require
from panels.collecting.models import RawReply
from panels.core import jobs
from panels.core.api.idempotency import erase_replies
from panels.core.database.bulk import row_batches
from panels.core.database.sqlite import checkpoint
from panels.core.imports.base import discard
from panels.core.models import Job, Upload, User
from panels.fieldwork import evidence, vendors
from panels.fieldwork.erasure import erase_answer, erase_participant, lock_places
from panels.fieldwork.models import Contact, Observation, Participant
from panels.judging.settling import erase_ratings
from panels.tables.spelling import fold
from sentinels.alarms.notes import erase_notes

MOST_FOUND = 50
BATCH = 5_000
PHONE_NUMBER = re.compile(r"[\d\s()+./-]+")
# A number's end is the same with a country code, with a leading zero, and with neither.
DIGITS_COMPARED = 8


def find_participants(audit: Audit, known_as: str) -> QuerySet[Participant]:
    """By pseudonym, by the vendor's id, or by a part of their contact details."""
    known_as = known_as.strip()
    if not known_as:
        return audit.participants.none()
    named = audit.participants.filter(pseudonym=known_as)
    keys = [
        *named.values_list("pk", flat=True),
        *vendors.claims_of(audit, known_as).values_list("participant", flat=True),
        *islice(_reached_by(audit, fold(known_as)), MOST_FOUND),
    ]
    found = audit.participants.filter(pk__in=keys).select_related("contact", "claim")
    return found.order_by("pk")[:MOST_FOUND]


def _reached_by(audit: Audit, part: str) -> Iterator[int]:
    """A phone number is found by its digits, however they are grouped and in whatever script."""
    number = _digits(part).lstrip("0")[-DIGITS_COMPARED:] if PHONE_NUMBER.fullmatch(part) else ""
    contacts = Contact.objects.filter(participant__audit=audit)
    for batch in row_batches(contacts, BATCH, "pk", "folded"):
        for key, details in batch:
            if part in details or (number and number in _digits(details)):
                yield key


def _digits(text: str) -> str:
    return "".join(str(decimal(character)) for character in text if character.isdecimal())


def start_erasing(participant: Participant, *, actor: User) -> Job:
    """As a job, an erasure that is cut short runs again by itself."""
    require(actor, Permission.MANAGE, participant.audit)
    return jobs.enqueue(erase_job, _("Erasing a participant"), actor=actor, key=participant.pk)


def erase_job(job: Job, key: int) -> dict[str, Any]:
    assert job.actor
    participant = Participant.objects.get(pk=key)
    erase(participant, actor=job.actor)
    url = reverse("lifecycle:erasure", args=[participant.audit.slug])
    return {"message": _("The participant is erased."), "url": url}


def erase(participant: Participant, *, actor: User) -> None:
    """Their contact details, text and files go, and so does what the team wrote about them."""
    require(actor, Permission.MANAGE, participant.audit)
    _erase_records(participant, actor)
    _clean_up(participant.audit)


def start_erasing_answer(answer: Observation, *, actor: User) -> Job:
    require(actor, Permission.MANAGE, answer.audit)
    return jobs.enqueue(erase_answer_job, _("Erasing an answer"), actor=actor, key=answer.pk)


def erase_answer_job(job: Job, key: int) -> dict[str, Any]:
    assert job.actor
    answer = Observation.objects.get(pk=key)
    require(job.actor, Permission.MANAGE, answer.audit)
    _erase_one(answer, job.actor)
    _clean_up(answer.audit)
    url = reverse("observations:detail", args=[answer.audit.slug, key])
    return {"message": _("The answer is erased."), "url": url}


def erase_again_job(job: Job) -> dict[str, Any]:
    """After a restore, erase whoever and whatever was erased since its backup was made."""
    erased = 0
    for audit in Audit.objects.all():
        people, answers = brought_back(audit), answers_brought_back(audit)
        for participant in people:
            _erase_records(participant, None)
        for answer in answers:
            _erase_one(answer, None)
        if people or answers:
            _clean_up(audit)
        erased += len(people) + len(answers)
    return {"erased": erased}


def _clean_up(audit: Audit) -> None:
    log_erasures(audit)
    evidence.settle(audit.pk)
    transaction.on_commit(_clear_old_pages)


def _clear_old_pages() -> None:
    if not checkpoint():
        raise jobs.TryLater


@transaction.atomic
def _erase_records(participant: Participant, actor: User | None) -> None:
    audit = participant.audit
    _lock(audit)
    participant.refresh_from_db()
    if participant.erased_at:
        return
    lock_places(participant)
    _erase_words_about(audit, participant.observations.all(), participant, actor)
    erase_participant(participant, actor=actor)
    discard_full_bundles(audit)
    participant.refresh_from_db()


@transaction.atomic
def _erase_one(answer: Observation, actor: User | None) -> None:
    _lock(answer.audit)
    if not answer.erased_at:
        _erase_words_about(answer.audit, Observation.objects.filter(pk=answer.pk), None, actor)
        erase_answer(answer, actor=actor)
        discard_full_bundles(answer.audit)


def _lock(audit: Audit) -> None:
    # A file that waits to be imported may hold the text too.
    for upload in Upload.objects.filter(options__slug=audit.slug):
        discard(upload)
    # Locks in the order that imports, captures and validity checks take them.
    policies.lock(audit)


def _erase_words_about(
    audit: Audit, answers: QuerySet[Observation], person: Participant | None, actor: User | None
) -> None:
    """What other packages keep that may quote the answers, whose own text is still there."""
    erase_ratings(audit, answers, actor=actor)
    erase_notes(answers)
    RawReply.objects.filter(receipt__observation__in=answers).delete()
    ReportExcerpt.objects.filter(observation__in=answers).delete()
    erase_quoting_evidence(audit, answers, person)
    erase_replies(User.objects.filter(pk__in=Membership.history.filter(audit=audit).values("user")))
