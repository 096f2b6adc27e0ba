"""Pages and endpoints that show results. A count of one is a verdict, so blinding holds here."""

from panels.audits.permissions import Permission
from panels.audits.web import RevealsVerdicts


class ShowsResults(RevealsVerdicts):
    """Put this before `AuditPage` or `AuditViewSet`."""

    permission = Permission.READ_RESULTS
