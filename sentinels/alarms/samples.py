"""An escalation's two samples: drawing their slots, and what their people saw."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import polars as pl
from django.contrib.humanize.templatetags.humanize import intcomma
from django.db.models import Count, F, QuerySet
from django.utils.translation import gettext as _

from panels.audits.design.scope import study_languages
from panels.audits.design.versions import amending
from panels.audits.models import Audit, Wave
from panels.core.database.bulk import Among
from panels.core.errors import Refused
from panels.core.models import User
from panels.countries.frame import current_frame
from panels.countries.registry import study_countries
from panels.fieldwork.drawn_slots import add_slots
from panels.fieldwork.models import Observation, Slot
from panels.method.draws import Slots
from panels.method.figures import escalations
from panels.method.figures.countries import with_alarm_types
from panels.method.vocabulary import Outcome, Panel
from sentinels.alarms.raising import codes_of
from sentinels.models import Escalation, Sighting, Step

MOST_SLOTS = 20_000
AMENDMENT = "slot__amendment__number"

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


def targeted_cells(escalation: Escalation, *prevalences: float) -> list[Cells]:
    """For each prevalence, the slots that a sample would take."""
    rate, critical = escalation.audit.expected_response, is_critical(escalation)
    speakers, own = _speakers(escalation), replication_cells(escalation, 1)
    return [
        own
        | {
            (country, tag): slots
            for country, populations in speakers.items()
            for tag, slots in escalations.targeted_slots(respondents, rate, populations).items()
        }
        for respondents in (
            escalations.respondents_needed(p, critical=critical) for p in prevalences
        )
    ]


def _speakers(escalation: Escalation) -> dict[str, dict[str, int]]:
    """Of each country's main languages, so that the sample can count towards its score."""
    audit, asked = escalation.audit, replication_cells(escalation, 1)
    countries, languages = study_countries(audit), study_languages(audit)
    main: dict[str, dict[str, int]] = defaultdict(dict)
    for cell in current_frame(audit):
        if cell.population and languages[cell.language].main:
            main[cell.country][cell.language] = cell.population
    return {
        country: main[country]
        or {tag: max(countries[country].population, 1) for code, tag in asked if code == country}
        for country, _language in asked
    }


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


def progress_of(steps: Iterable[Step], last_wave: int | None = None) -> dict[Step, Progress]:
    """Of those of one audit's steps that drew a sample, in a few queries for any number."""
    by_id = {step.pk: step for step in steps if step.amendment_id}
    if not by_id:
        return {}
    stored = Step.objects.filter(Among(F("pk"), list(by_id)))
    drawn = {number: by_id[pk] for number, pk in stored.values_list("amendment__number", "pk")}
    amendments = [step.amendment_id for step in by_id.values()]
    slots = Slot.objects.filter(amendment__in=amendments)
    waiting = slots.filter(state__in=[Slot.State.OPEN, Slot.State.STARTED], wave__closed_at=None)
    unanswered = dict(waiting.order_by().values_list("amendment__number").annotate(Count("pk")))
    answers = Observation.objects.filter(slot__amendment__in=amendments, invalid="")
    if last_wave is not None:
        answers = answers.filter(wave__lte=last_wave)
    rows = codes_of(answers, "participant", AMENDMENT)
    unjudged = Counter(rows.filter(pl.col("outcome").is_null())[AMENDMENT])
    known = rows.filter(pl.col("outcome") != Outcome.UNKNOWN.value)
    people = Counter(known.unique([AMENDMENT, "participant"])[AMENDMENT])
    kinds = {amendment: _kinds(step.escalation) for amendment, step in drawn.items()}
    raised = _as_sentinels(known).select(AMENDMENT, "participant", "type").iter_rows()
    again = {(sample, person) for sample, person, kind in raised if kind in kinds[sample]}
    recurred = Counter(sample for sample, _person in again)
    return {
        step: Progress(
            slots=step.details["slots"],
            unanswered=unanswered.get(amendment, 0),
            unjudged=unjudged[amendment],
            people=people[amendment],
            recurred=recurred[amendment],
        )
        for amendment, step in drawn.items()
    }


def observations_of(escalation: Escalation) -> QuerySet[Observation]:
    """Those in its alarms, and those of its samples."""
    sighted = Sighting.objects.standing().filter(alarm__escalation=escalation).values("observation")
    amendments = escalation.steps.exclude(amendment=None).values("amendment")
    sampled = Observation.objects.filter(slot__amendment__in=amendments).values("pk")
    return Observation.objects.filter(pk__in=sighted.union(sampled))


def witnesses(escalation: Escalation) -> Counter[str]:
    """By country, how many different people saw the event."""
    valid = observations_of(escalation).filter(invalid="")
    raised = _as_sentinels(codes_of(valid, "participant"))
    alike = raised.filter(pl.col("type").is_in(_kinds(escalation)))
    people = dict(alike.select("participant", "country").iter_rows())
    named = Sighting.objects.standing().filter(alarm__escalation=escalation, added_by__isnull=False)
    people |= dict(named.values_list("observation__participant", "alarm__country"))
    return Counter(people.values())


def _kinds(escalation: Escalation) -> set[str]:
    return {alarm.type for alarm in escalation.alarms.all()}


def _as_sentinels(observations: pl.DataFrame) -> pl.DataFrame:
    """Those that would have raised an alarm as a sentinel's answers, with its `type`."""
    return with_alarm_types(observations.with_columns(panel=pl.lit(Panel.SENTINEL.value)))
