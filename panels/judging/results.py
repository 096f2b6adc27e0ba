"""Pages and endpoints that show results. A count of one is a verdict, so blinding holds here."""

from functools import cached_property

from panels.audits.permissions import Permission
from panels.audits.web import InAudit, RevealsVerdicts
from panels.core.names import language_name, some_names
from panels.judging.blinding import unsettled_languages


class ShowsResults(RevealsVerdicts):
    """Put this before `AuditPage` or `AuditViewSet`."""

    permission = Permission.READ_RESULTS


class ShowsAgreement(InAudit):
    @cached_property
    def hidden_agreement(self) -> str:
        """The names of the languages whose agreement `blinded_card` leaves out."""
        return some_names(unsettled_languages(self.actor, self.audit), language_name)
