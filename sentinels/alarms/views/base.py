from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from django.db.models import F, Prefetch, QuerySet
from django.urls import reverse
from django.utils.translation import gettext as _

from panels.audits.models import Wave
from panels.audits.web import AuditPage
from panels.core.shown import Shown, summary_of
from panels.judging.blinding import ShowsResults
from sentinels.alarms import monitoring
from sentinels.alarms.access import READING, visible_alarms, with_counts
from sentinels.alarms.escalating import CHECKED_IN_AN_ALARM
from sentinels.models import Alarm, Escalation, Sighting


class AlarmsPage(ShowsResults, AuditPage):
    permission = READING

    @property
    def back(self) -> str:
        return reverse("sentinels:alarms", args=[self.audit.slug])

    @property
    def alarms(self) -> QuerySet[Alarm]:
        return with_counts(visible_alarms(self.actor, self.audit))

    def proposal_context(self, escalation: Escalation | None = None) -> dict[str, Any]:
        """All the proposals of incident monitoring, or those of one escalation."""
        found = monitoring.visible_proposals(self.actor, self.audit).items()
        wave = self.next_wave()
        return {
            "proposals": {code: source for code, source in found if escalation in (None, source)},
            "next_wave": wave,
            "proposal_summary": summary_of(monitoring_from(wave)),
        }

    def next_wave(self) -> Wave | None:
        return self.audit.wave_set.filter(opened_at=None).first()


def monitoring_from(wave: Wave | None) -> Shown:
    return {_("The next wave"): wave and wave.number}


def observations_in(alarms: QuerySet[Alarm], most: int | None = None) -> Shown:
    """Those that raise each alarm, or the first few of them."""
    found = defaultdict(list)
    standing = Sighting.objects.standing().filter(alarm__in=alarms).order_by("pk")
    for number, sighting in standing.values_list("alarm__number", "pk"):
        found[number].append(sighting)
    label = _("The observations of alarm %(number)s")
    return {label % {"number": alarm.number}: found[alarm.number][:most] for alarm in alarms}


def sightings() -> QuerySet[Sighting]:
    """Those that stand come first."""
    found = Sighting.objects.select_related("observation__text", "added_by", "note")
    found = found.prefetch_related("observation__evidence")
    return found.order_by(F("lapsed_at").asc(nulls_first=True), "pk")


def with_first_sightings(alarms: QuerySet[Alarm]) -> Iterable[Alarm]:
    first = Prefetch("sightings", sightings()[:CHECKED_IN_AN_ALARM], to_attr="first_sightings")
    return alarms.prefetch_related(first)


def at_next_step(escalation: Escalation) -> str:
    return f"{escalation.get_absolute_url()}#next"
