"""`geo1000 check`, once a day, as a job."""

import logging
from datetime import timedelta
from itertools import islice
from typing import Any

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from geo1000.operations.integrity import faults
from panels.core import jobs, mail
from panels.core.models import Job, User

INTERVAL = timedelta(days=1)
MOST_REPORTED = 100

logger = logging.getLogger(__name__)


def check_if_due() -> None:
    """The last job's row says when it is due, since the clock forgets whenever it restarts."""
    checks = Job.objects.filter(function="check.records")
    if not checks.filter(created_at__gt=timezone.now() - INTERVAL).exists():
        jobs.enqueue(run_check, str(_("Check the records")), actor=None)


def run_check(job: Job) -> dict[str, Any]:
    found = list(islice(faults(), MOST_REPORTED))
    for fault in found:
        logger.error("The daily check found a fault. %s", fault)
    if not found:
        logger.info("The daily check found no fault.")
        return {"faults": 0}
    # Administrators need not belong to an audit, so the details stay in the operator's log.
    body = _(
        "The daily check found records that are missing or altered. "
        "Run `geo1000 check` on the server to list them, and keep your earlier backups."
    )
    with transaction.atomic():
        for user in User.objects.filter(is_staff=True, is_active=True):
            with mail.language_of(user):
                mail.send_mail(user.email, _("GEO-1000 found a fault in its records"), str(body))
    return {"faults": len(found)}
