"""Having a design version or a card timestamped by the authority that the operator chose."""

import logging
from datetime import datetime
from pathlib import Path
from typing import Any

import httpx
from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import transaction
from django.shortcuts import get_object_or_404
from django.urls import reverse
from django.utils.translation import gettext as _
from rfc3161_client import HashAlgorithm, TimestampRequestBuilder

from geo1000.publishing.models import PublishedCard, Timestamp
from geo1000.publishing.timestamps.rfc3161 import TOKEN_BYTES, read_certificates, stamped_at
from panels.audits import policies
from panels.audits.models import Audit, DesignVersion
from panels.audits.permissions import Permission, require
from panels.core import jobs
from panels.core.errors import Refused
from panels.core.models import Job, User

ATTEMPTS = 6
TIMEOUT_SECONDS = 10

logger = logging.getLogger(__name__)


def configured() -> bool:
    return bool(settings.TIMESTAMP_URL and settings.TIMESTAMP_CERTIFICATE)


def subject_of(
    audit: Audit, design: int | None = None, card: int | None = None
) -> DesignVersion | PublishedCard:
    if (design is None) == (card is None):
        raise ValidationError(_("Name either a version of the design or a version of the card."))
    if design is None:
        return get_object_or_404(audit.cards, version=card)
    return get_object_or_404(audit.versions, number=design)


@transaction.atomic
def start_stamping(subject: DesignVersion | PublishedCard, *, actor: User) -> Job:
    require(actor, Permission.MANAGE, subject.audit)
    if not configured():
        raise Refused(_("The site's operator has not chosen a timestamp authority."))
    if isinstance(subject, DesignVersion):
        text, which = subject.digest, {"design_id": str(subject.pk)}
    else:
        text, which = subject.fingerprint, {"card_id": str(subject.pk)}
    arguments = {"audit": subject.audit_id, "subject": text, "which": which}
    return jobs.enqueue(stamp_job, _("Asking for a timestamp"), actor=actor, **arguments)


def stamp_job(job: Job, audit: int, subject: str, which: dict[str, str]) -> dict[str, Any]:
    stored = Audit.objects.get(pk=audit)
    earlier = Timestamp.objects.filter(**which)
    if not earlier.exists():
        token, at = _obtain(subject, job.attempts)
        with transaction.atomic():
            policies.lock(stored)
            if not earlier.exists():
                stored.timestamps.create(token=token, at=at, **which)
                stored.log("timestamp.received", actor=job.actor, subject=subject)
    url = reverse("publishing:timestamps", args=[stored.slug])
    return {"url": url, "message": _("The timestamp is stored."), "timestamp": earlier.get().pk}


def _obtain(subject: str, attempt: int) -> tuple[bytes, datetime]:
    authority = read_certificates(Path(settings.TIMESTAMP_CERTIFICATE))
    builder = TimestampRequestBuilder().data(subject.encode()).hash_algorithm(HashAlgorithm.SHA256)
    query = builder.nonce(nonce=True).cert_request(cert_request=True).build()
    try:
        token = _post(query.as_bytes())
    except httpx.HTTPError as error:
        # Not the message: it holds the address, which may hold a password.
        refused = isinstance(error, httpx.HTTPStatusError) and f"HTTP {error.response.status_code}"
        cause = refused or type(error).__name__
        logger.warning("The timestamp authority failed: %s", cause)
        if attempt < ATTEMPTS:
            raise jobs.TryLater from None
        message = _("The timestamp authority did not answer (%(cause)s). Try again later.")
        raise Refused(message % {"cause": cause}) from None
    name = _("The authority's answer")
    return token, stamped_at(name, token, [subject], authority, query.nonce)[1]


def _post(query: bytes) -> bytes:
    with httpx.stream(
        "POST",
        settings.TIMESTAMP_URL,
        content=query,
        headers={"Content-Type": "application/timestamp-query"},
        timeout=TIMEOUT_SECONDS,
    ) as response:
        return next(response.raise_for_status().iter_bytes(TOKEN_BYTES), b"")
