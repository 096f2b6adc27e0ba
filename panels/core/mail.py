"""E-mail, where the operator has configured it. A job sends it, so no request waits or fails."""

import logging
from typing import Any

from django.conf import settings
from django.core import mail
from django.db.models import TextChoices
from django.utils import translation
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django_stubs_ext import StrPromise

from panels.core import jobs
from panels.core.models import Job, User

logger = logging.getLogger(__name__)


class MailState(TextChoices):
    WAITING = "waiting", gettext_lazy("Waiting to be sent")
    SENT = "sent", gettext_lazy("Sent")
    RETRYING = "failed_so_far", gettext_lazy("Sending failed, and will be tried again")
    FAILED = "failed", gettext_lazy("Sending failed")


def is_configured() -> bool:
    return bool(settings.EMAIL_URL)


def language_of(reader: User) -> translation.override:
    """For writing to someone other than whoever reads the current page."""
    return translation.override(reader.language or settings.LANGUAGE_CODE)


def send_mail(to: str, subject: StrPromise, body: str) -> Job | None:
    """Send plain text once the transaction commits.

    The subject is a `gettext_lazy` sentence, so that users' text can only be in the body.
    """
    if not is_configured():
        return None
    message = {"to": [to], "subject": str(subject), "body": body}
    return jobs.enqueue(deliver, _("Send an e-mail"), actor=None, message=message)


def state_of(job: Job) -> MailState:
    if job.finished:
        return MailState.SENT if job.state == Job.State.DONE else MailState.FAILED
    failures = job.attempts - (job.state == Job.State.RUNNING)
    return MailState.RETRYING if failures else MailState.WAITING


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
