"""E-mail, where the operator has configured it. A job sends it, so no request waits or fails."""

import logging
from typing import Any

from django.conf import settings
from django.core import mail
from django.utils import translation
from django.utils.translation import gettext as _
from django_stubs_ext import StrPromise

from panels.core import jobs
from panels.core.models import Job, User

logger = logging.getLogger(__name__)


def is_configured() -> bool:
    return bool(settings.EMAIL_URL)


def language_of(reader: User) -> translation.override:
    """For writing to someone other than whoever reads the current page."""
    return translation.override(reader.language or settings.LANGUAGE_CODE)


def send_mail(to: str, subject: StrPromise, body: str) -> None:
    """Send plain text once the transaction commits.

    The subject is a `gettext_lazy` sentence, so that users' text can only be in the body.
    """
    if is_configured():
        message = {"to": [to], "subject": str(subject), "body": body}
        jobs.enqueue(deliver, _("Send an e-mail"), actor=None, message=message)


def deliver(job: Job, message: dict[str, Any] | None) -> dict[str, Any]:
    try:
        if message:
            mail.EmailMessage(**message).send()
    except OSError as error:
        if job.attempts < jobs.MAX_ATTEMPTS:
            logger.warning("The e-mail of job %s will be tried again: %s", job.pk, error)
            raise jobs.TryLater from error
        _forget(job)
        raise
    _forget(job)
    return {}


def _forget(job: Job) -> None:
    """The body may hold a private link, which must not stay in the database."""
    Job.objects.filter(pk=job.pk).update(arguments={"message": None})
