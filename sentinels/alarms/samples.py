"""An escalation's two samples: drawing their slots, and what their people saw."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

import polars as pl
from django.contrib.humanize.templatetags.humanize import intcomma
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from panels.audits.design.scope import study_languages
from panels.audits.design.versions import amending
from panels.audits.models import Audit, Wave
from panels.core.errors import Refused
from panels.core.models import User
from panels.countries.frame import current_frame
from panels.countries.registry import study_countries
from panels.fieldwork.drawn import add_slots
from panels.fieldwork.models import Observation, Slot
from panels.method.draws import Slots
from panels.method.vocabulary import Outcome, Panel
from sentinels.alarms import protocol
from sentinels.alarms.raising import codes_of, standing
from sentinels.figures import with_alarm_types
from sentinels.models import Escalation, Step

MOST_SLOTS = 20_000

Cells = dict[tuple[str, str], int]  # slots by country and language


@dataclass(frozen=True)
class Progress:
    slots: int
    unanswered: int
    unjudged: int
    people: int
    recurred: int

    @property
    def complete(self) -> bool:
        return not self.unanswered and not self.unjudged


def sampling_wave(audit: Audit) -> Wave | None:
    """The open wave, or else the next."""
    return Wave.objects.filter(audit=audit, closed_at=None).first()


def is_critical(escalation: Escalation) -> bool:
    return any(alarm.critical for alarm in escalation.alarms.all())


def replication_cells(escalation: Escalation, people: int) -> Cells:
    return {(alarm.country, alarm.language): people for alarm in escalation.alarms.all()}


def targeted_cells(escalation: Escalation, prevalence: float) -> Cells:
    """Over each country's main languages, so that the sample can count towards its score."""
    audit, asked = escalation.audit, replication_cells(escalation, 1)
    respondents = protocol.respondents_needed(prevalence, critical=is_critical(escalation))
    countries, languages = study_countries(audit), study_languages(audit)
    frame = [c for c in current_frame(audit) if c.population and languages[c.language].main]
    cells: Cells = {}
    for country in sorted({country for country, _language in asked}):
        speakers = {c.language: c.population for c in frame if c.country == country} or {
            tag: max(countries[country].population, 1) for code, tag in asked if code == country
        }
        slots = protocol.targeted_slots(respondents, audit.expected_response, speakers)
        cells |= {(country, tag): number for tag, number in slots.items()}
    return asked | cells


def draw(escalation: Escalation, panel: Panel, cells: Cells, actor: User) -> dict[str, Any]:
    """Add the slots by an amendment. Returns what their step keeps."""
    audit, wave, total = escalation.audit, sampling_wave(escalation.audit), sum(cells.values())
    if wave is None:
        raise Refused(_("Every wave has closed, so no sample can be drawn."), rule="N07")
    if total > MOST_SLOTS:
        message = _("This would draw %(slots)s slots, and the limit is %(limit)s.")
        raise Refused(message % {"slots": intcomma(total), "limit": intcomma(MOST_SLOTS)})
    # Auditors and the public read the reason, so it says nothing of what was seen.
    reason = _("A sample for escalation %(number)s") % {"number": escalation.number}
    with amending(audit, reason, actor=actor) as amendment:
        slots = [Slots(wave.number, panel, *cell, people) for cell, people in sorted(cells.items())]
        add_slots(audit, slots, amendment=amendment.id)
    return {"amendment": amendment.id, "wave": wave.number, "slots": total}


def progress(step: Step, last_wave: int | None = None) -> Progress:
    if step.amendment_id is None:
        return Progress(0, 0, 0, 0, 0)
    slots = Slot.objects.filter(amendment=step.amendment_id)
    waiting = slots.filter(state__in=[Slot.State.OPEN, Slot.State.STARTED], wave__closed_at=None)
    answers = Observation.objects.filter(slot__in=slots, invalid="")
    if last_wave is not None:
        answers = answers.filter(wave__lte=last_wave)
    known = codes_of(answers.exclude(outcome__in=["", Outcome.UNKNOWN]), "participant")
    return Progress(
        slots=step.details["slots"],
        unanswered=waiting.count(),
        unjudged=answers.filter(awaits_judges=True).count(),
        people=known["participant"].n_unique(),
        recurred=len(_showing_it(step.escalation, known)),
    )


def observations_of(escalation: Escalation) -> QuerySet[Observation]:
    """Those in its alarms, and those of its samples."""
    sighted = standing().filter(alarm__escalation=escalation).values("observation")
    amendments = escalation.steps.exclude(amendment=None).values("amendment")
    sampled = Observation.objects.filter(slot__amendment__in=amendments).values("pk")
    return Observation.objects.filter(pk__in=sighted.union(sampled))


def witnesses(escalation: Escalation) -> Counter[str]:
    """By country, how many different people saw the event."""
    valid = observations_of(escalation).filter(invalid="")
    people = _showing_it(escalation, codes_of(valid, "participant"))
    named = standing().filter(alarm__escalation=escalation, added_by__isnull=False)
    people |= dict(named.values_list("observation__participant", "alarm__country"))
    return Counter(people.values())


def _showing_it(escalation: Escalation, observations: pl.DataFrame) -> dict[int, str]:
    """The people, with their countries, who would have raised the same alarm as sentinels."""
    kinds = {alarm.type for alarm in escalation.alarms.all()}
    rows = observations.with_columns(panel=pl.lit(Panel.SENTINEL.value))
    alike = with_alarm_types(rows).filter(pl.col("type").is_in(kinds))
    return dict(alike.select("participant", "country").iter_rows())
