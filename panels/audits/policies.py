"""What an audit's state allows. Call these first in an action's transaction."""

from django.utils.translation import gettext as _

from panels.audits.models import Audit
from panels.core.errors import Refused


def lock(audit: Audit) -> Audit:
    """The audit as stored, locked against a freeze, an amendment or a change of design."""
    return Audit.objects.select_for_update(no_key=True).get(pk=audit.pk)


def lock_draft(audit: Audit, *, rule: str = "N07") -> Audit:
    stored = lock(audit)
    require_draft(stored, rule=rule)
    return stored


def require_draft(audit: Audit, *, rule: str = "N07") -> None:
    require_own_records(audit)
    if audit.frozen:
        raise Refused(
            _("The design is frozen. Amend it, or change this in the next cycle."), rule=rule
        )


def require_frozen(audit: Audit) -> None:
    require_own_records(audit)
    if not audit.frozen:
        raise Refused(_("Freeze the design first."), rule="N07")


def require_own_records(audit: Audit) -> None:
    if not audit.has_own_records:
        raise Refused(_("This audit was loaded from a finished study, and is read-only."))
