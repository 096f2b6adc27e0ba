"""What an escalation's decision may claim, given what was seen."""

from collections.abc import Collection
from typing import Any

from django.utils.translation import gettext as _

from panels.audits.models import Audit
from panels.core.errors import Refused
from panels.core.names import country_name
from panels.method.figures import escalations
from panels.method.vocabulary import AlarmType, EventFinding
from sentinels.alarms import samples
from sentinels.models import Escalation, Sighting


def supported_decision(
    escalation: Escalation, finding: EventFinding, rates: Collection[str], critical_effect: bool
) -> dict[str, Any]:
    """What the step keeps. A claim that goes beyond the observations is refused."""
    witnesses = samples.witnesses(escalation)
    sightings = Sighting.objects.standing().filter(alarm__escalation=escalation)
    critical = sightings.filter(alarm__type=AlarmType.CRITICAL)
    critical_in = sorted(set(critical.values_list("alarm__country", flat=True)))
    _require_supported(finding, witnesses.total(), critical=bool(critical_in))
    scored = _scored_countries(escalation.audit) if rates else set()
    for country in rates:
        _require_rate(country, witnesses[country], finding, scored)
    confirmed_critical = [] if finding == EventFinding.NOT_CONFIRMED else critical_in
    if critical_effect and not confirmed_critical:
        raise Refused(_("Only a confirmed Critical event affects conformance."), rule="N10")
    return {
        "finding": finding.value,
        "people": witnesses.total(),
        "country_rates": sorted(set(rates)),
        "critical_effect": critical_effect,
        "confirmed_critical": confirmed_critical,
    }


def _scored_countries(audit: Audit) -> set[str]:
    card = audit.study_source.figures().population_card
    rows = card["countries"]["rows"] if card else {}
    return {code for code, row in rows.items() if row["score"]}


def _require_supported(finding: EventFinding, people: int, *, critical: bool) -> None:
    repeated = people >= escalations.PEOPLE_IN_A_PATTERN
    if finding == EventFinding.PATTERN and not repeated:
        raise Refused(_("A pattern needs the event from at least two people."), rule="N09")
    if finding == EventFinding.SINGLE_EVENT and not people:
        raise Refused(_("No valid observation shows the event any longer."), rule="N09")
    if finding == EventFinding.NOT_CONFIRMED and critical and repeated:
        raise Refused(_("Several people saw this Critical event, so it is confirmed."), rule="N10")


def _require_rate(country: str, people: int, finding: EventFinding, scored: set[str]) -> None:
    name = {"country": country_name(country)}
    if finding != EventFinding.PATTERN or people < escalations.PEOPLE_IN_A_PATTERN:
        message = _("A rate for %(country)s needs a repeated pattern there, not a single event.")
        raise Refused(message % name, rule="N02")
    if country not in scored:
        message = _("%(country)s has not earned a score, so it can have no rate.")
        raise Refused(message % name, rule="N03")
