"""What stands between a draft and its freeze."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from django.utils.translation import gettext as _

from panels.audits.models import Audit, ReferenceFact, Wave
from panels.audits.models.content import latest_fact_day
from panels.audits.waves import schedule_faults
from panels.collecting.connections.readiness import lacks_of
from panels.core.models import User
from panels.judging.labels.plan import plan_faults


@dataclass(frozen=True)
class Gap:
    """Something missing, and the route of the page that mends it."""

    route: str
    message: str
    rule: str | None = None
    blocks: bool = True


class Checklist(ABC):
    """Each kind of audit has its own: see `actions.checklist_of`."""

    waves_route = "audits:waves"
    needs_facts = True

    def __init__(self, audit: Audit) -> None:
        self.audit = audit

    @abstractmethod
    def own_gaps(self) -> Iterator[Gap]:
        """Those that only this kind can have, in the order of its pages."""

    @abstractmethod
    def prepare(self, actor: User) -> None:
        """Store what the freeze fixes beside the design as it was typed."""

    @cached_property
    def gaps(self) -> list[Gap]:
        return [*self._details(), *self.own_gaps(), *self._judging_and_waves()]

    @cached_property
    def blockers(self) -> list[Gap]:
        return [gap for gap in self.gaps if gap.blocks]

    @property
    def warnings(self) -> list[Gap]:
        return [gap for gap in self.gaps if not gap.blocks]

    def _details(self) -> Iterator[Gap]:
        if not self.audit.owner.strip():
            yield Gap("audits:details", _("Name the accountable owner."), "N34")

    def _judging_and_waves(self) -> Iterator[Gap]:
        yield from (Gap("labels:plan", fault) for fault in plan_faults(self.audit))
        for lack in lacks_of(self.audit):
            yield Gap("connections:list", lack.message, blocks=lack.blocks)
        audit = self.audit
        facts = ReferenceFact.objects.filter(audit=audit)
        if not facts.exists():
            message = _("Add a reference fact to judge the answers against.")
            yield Gap("audits:facts", message, blocks=self.needs_facts)
        if misdated := facts.filter(as_of__gt=latest_fact_day()).first():
            message = _("Correct the date of the reference fact “%(fact)s”.")
            yield Gap("audits:facts", message % {"fact": misdated.statement[:60]})
        if not audit.judging_guide.strip():
            yield Gap("audits:guide", _("Write the judging guide."), "N14")
        if periods := list(Wave.objects.filter(audit=audit).values_list("starts_on", "ends_on")):
            yield from (Gap(self.waves_route, fault) for fault in schedule_faults(periods))
        else:
            yield Gap(self.waves_route, _("Add a wave."), "N07")
