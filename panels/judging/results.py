"""Pages and endpoints that show results. A count of one is a verdict, so blinding holds here."""

from django.core.exceptions import PermissionDenied
from django.utils.translation import gettext as _

from panels.audits.permissions import Permission
from panels.audits.web import InAudit
from panels.judging.blinding import sees_verdicts


class ShowsResults(InAudit):
    """Put this before `AuditPage` or `AuditViewSet`."""

    permission = Permission.READ_RESULTS

    def require(self, permission: Permission) -> None:
        super().require(permission)
        if not sees_verdicts(self.actor, self.audit):
            raise PermissionDenied(
                _("You record answers in this audit, so you see its results once the wave closes.")
            )
