from functools import cached_property

from panels.audits.models import Audit
from panels.core.imports.base import Import


class AuditImport(Import):
    """Its page or endpoint gives it the audit's `slug` as an option."""

    @cached_property
    def audit(self) -> Audit:
        return Audit.objects.get(slug=self.options["slug"])
