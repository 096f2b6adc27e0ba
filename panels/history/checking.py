"""Checking an audit's ledger, as a job."""

from typing import Any

from django.utils.translation import gettext as _

from panels.audits.models import Audit
from panels.audits.permissions import Permission, require
from panels.core import jobs, ledger
from panels.core.errors import Refused
from panels.core.models import Job, Ledger, User


def check_ledger(audit: Audit, *, actor: User) -> Job:
    require(actor, Permission.READ_HISTORY, audit)
    return jobs.enqueue(run_check, _("Check the ledger"), actor=actor, ledger_id=audit.ledger_id)


def run_check(job: Job, ledger_id: int) -> dict[str, Any]:
    stored = Ledger.objects.get(pk=ledger_id)
    broken = ledger.first_altered(stored, lambda share: setattr(job, "progress", share))
    if broken:
        raise Refused(
            _("The ledger has been altered at entry %(sequence)s. Tell the site's operator.")
            % {"sequence": broken}
        )
    message = _("The ledger is intact up to its last entry, number %(length)s, with hash %(head)s.")
    state = {"length": stored.length, "head": stored.head}
    return {"message": message % state, **state}
