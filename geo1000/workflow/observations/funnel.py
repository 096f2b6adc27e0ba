"""The funnel as the last recompute left it. It holds no outcome."""

from typing import Any

from django.utils.translation import gettext_lazy as _

from panels.audits import policies
from panels.audits.models import Audit, Snapshot
from panels.fieldwork.funnel import kept_funnel

STAGES = {
    "planned": _("Planned"),
    "invitations": _("Invited"),
    "started": _("Partly answered"),
    "finished": _("Finished"),
    "replaced": _("Replaced"),
    "unfilled": _("No reserve left"),
    "recorded": _("Recorded"),
    "valid": _("Valid"),
    "judged": _("Judged"),
    "awaiting_judges": _("Awaiting judges"),
}


def stored_funnel(audit: Audit) -> dict[str, Any]:
    policies.require_frozen(audit)
    snapshots = Snapshot.objects.defer(*Snapshot.LARGE).select_related("audit__ledger")
    snapshot = snapshots.get(audit=audit)
    cells = kept_funnel(snapshot)
    return {"computed_at": snapshot.computed_at, "stale": snapshot.stale, "cells": cells}
