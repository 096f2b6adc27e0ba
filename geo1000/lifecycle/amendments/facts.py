"""Adding facts to a frozen design. An answer is judged again if a fact stops applying to it."""

from collections.abc import Sequence
from datetime import date
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction
from django.urls import reverse
from django.utils.translation import gettext as _

from geo1000.lifecycle.amendments.actions import amend_once
from panels.audits.design.versions import Amendment, amending, require_amendable
from panels.audits.facts.actions import CONTENT, LIMITS
from panels.audits.facts.rows import COLUMNS
from panels.audits.facts.series import Series
from panels.audits.facts.tables import read_facts
from panels.audits.imports import AuditImport
from panels.audits.models import Audit, ReferenceFact
from panels.audits.models.fact import ONE_DAY
from panels.audits.permissions import Permission, require
from panels.core import editing, jobs
from panels.core.errors import Refused
from panels.core.imports.base import Report
from panels.core.models import Job, User
from panels.judging.settling import reopen_answers


@transaction.atomic
def add_fact(
    audit: Audit, fact: ReferenceFact, *, follows: int | None = None, reason: str, actor: User
) -> Job:
    """It is new, `supersedes` one that was wrong, or `follows` one that changed."""
    require(actor, Permission.MANAGE, audit)
    require_amendable(audit, reason)
    _check(audit, fact, follows)
    names = (*CONTENT, *LIMITS, "entity_id", "supersedes_id")
    values = {name: getattr(fact, name) for name in names} | {"follows": follows}
    values |= {name: str(day) for name, day in values.items() if isinstance(day, date)}
    title = _("Amending the design")
    return jobs.enqueue(fact_job, title, actor=actor, audit_id=audit.pk, reason=reason, **values)


def fact_job(
    job: Job, audit_id: int, reason: str, follows: int | None = None, **values: Any
) -> dict[str, Any]:
    outcome = {}

    def add(amendment: Amendment) -> None:
        fact = ReferenceFact(**values)
        _check(amendment.audit, fact, follows)
        outcome.update(_outcome(amend_facts(amendment, [fact])))

    return amend_once(job, audit_id, reason, add) | outcome


def amend_facts(amendment: Amendment, facts: Sequence[ReferenceFact]) -> int:
    """Store checked facts, such as the new ones of a table. Says how many answers go back."""
    standing = ReferenceFact.objects.filter(audit=amendment.audit).standing().with_periods()
    before = list(standing.all())
    for fact in facts:
        fact.audit, fact.amendment_id = amendment.audit, amendment.id
    editing.create_all(facts, actor=amendment.actor, reason=amendment.reason)
    last_days = {fact.pk: fact.last_day for fact in standing.all()}
    reopened = 0
    for fact in before:
        if fact.pk not in last_days:
            reopened += reopen_answers(fact, actor=amendment.actor)
        elif (last := last_days[fact.pk]) and last < (fact.last_day or date.max):
            reopened += reopen_answers(fact, since=last + ONE_DAY, actor=amendment.actor)
    return reopened


def _check(audit: Audit, fact: ReferenceFact, follows: int | None) -> None:
    fact.audit = audit
    fact.full_clean(exclude=["entity", "supersedes"])
    if follows and fact.supersedes_id:
        raise ValidationError(_("Give either supersedes or follows, not both."))
    series = Series(ReferenceFact.objects.filter(audit=audit).standing())
    if fact.supersedes_id is not None:
        series.correct(fact.supersedes_id, fact)
    elif follows is not None:
        series.follow(follows, fact)


def _outcome(reopened: int) -> dict[str, Any]:
    message = _("The design is amended. Answers that go back to the judges: %(count)s.")
    return {"reopened": reopened, "message": message % {"count": reopened}}


class FactAmendmentImport(AuditImport):
    """A table of facts as one amendment. Its option `reason` says why."""

    columns = COLUMNS

    def check(self) -> Report:
        require(self.actor, Permission.MANAGE, self.audit)
        require_amendable(self.audit, self.options["reason"])
        self.table = read_facts(self.audit, self.source, **self.layout)
        if not self.table.new:
            raise Refused(_("The audit has all of these facts already."))
        return self.table.report()

    def apply(self, job: Job) -> dict[str, Any]:
        with amending(self.audit, self.options["reason"], actor=self.actor) as amendment:
            self.check()  # again under the lock, since another amendment may have come between
            reopened = amend_facts(amendment, self.table.new)
        return {"url": reverse("audits:facts", args=[self.audit.slug]), **_outcome(reopened)}
