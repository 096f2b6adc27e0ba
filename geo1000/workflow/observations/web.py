from functools import cached_property

from geo1000.workflow.observations.sight import Sight
from panels.audits.permissions import Permission
from panels.audits.web import InAudit


class Blinded(InAudit):
    """Pages and endpoints read observations through `sight` alone."""

    permission = Permission.READ_FIELDWORK

    @cached_property
    def sight(self) -> Sight:
        return Sight(self.actor, self.audit)
