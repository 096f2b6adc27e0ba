"""Incident monitoring (SF-4), which a confirmed Critical event proposes for its country."""

from django.db import transaction
from django.utils.translation import gettext as _

from panels.audits.models import Audit
from panels.audits.permissions import Permission, require
from panels.core.errors import Refused
from panels.core.models import User
from panels.method.vocabulary import EscalationStep, Frequency
from sentinels.alarms.access import visible_escalations
from sentinels.cycle.design import countries_in_force
from sentinels.cycle.raising import raise_frequency
from sentinels.models import Escalation, Step


def proposals(audit: Audit) -> dict[str, Escalation]:
    """The countries that are not at SF-4 yet, each with the escalation that proposes it."""
    decisions = Step.objects.filter(escalation__audit=audit, kind=EscalationStep.DECISION)
    countries = countries_in_force(audit) if decisions.exists() else {}
    return {
        country: step.escalation
        for step in decisions.select_related("escalation")
        for country in step.details["confirmed_critical"]
        if countries[country].frequency != Frequency.INCIDENT
    }


def visible_proposals(user: User, audit: Audit) -> dict[str, Escalation]:
    found = proposals(audit)
    sources = [source.pk for source in found.values()]
    visible = set(visible_escalations(user, audit).filter(pk__in=sources)) if found else set()
    return {country: source for country, source in found.items() if source in visible}


def proposer_of(audit: Audit, country: str, user: User) -> Escalation:
    source = visible_proposals(user, audit).get(country)
    if source is None:
        raise Refused(_("Incident monitoring is not proposed for this country, or has begun."))
    return source


@transaction.atomic
def accept_proposal(audit: Audit, country: str, *, actor: User) -> None:
    require(actor, Permission.MANAGE, audit)
    source = proposer_of(audit, country, actor)
    reason = _("Proposed by escalation %(number)s") % {"number": source.number}
    raise_frequency(audit, country, Frequency.INCIDENT, reason=reason, actor=actor)
