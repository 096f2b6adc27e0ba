"""The country × wave matrix (§9)."""

from collections import Counter, defaultdict
from dataclasses import dataclass, fields

from django.http import StreamingHttpResponse

from panels.audits.models import Audit
from panels.core.downloads import table_download
from panels.fieldwork.drawn_slots import drawn_slots
from panels.method.draws import draw
from panels.method.draws.sentinel import priorities
from panels.method.vocabulary import Frequency, Panel
from sentinels.cycle.design import countries_in_force, design_of, unreachable


@dataclass(frozen=True)
class Visit:
    wave: int
    sentinel_slots: int
    other_slots: int
    sentinel_languages: list[str]


@dataclass(frozen=True)
class CountrySchedule:
    country: str
    frequency: Frequency
    priority: float
    visits: list[Visit]


def schedule_of(audit: Audit) -> list[CountrySchedule]:
    """The stored slots, or for a draft those that its freeze would draw. Most urgent first."""
    design, countries = design_of(audit), countries_in_force(audit)
    if not audit.frozen and unreachable(design):
        return []
    sentinel: defaultdict[tuple[str, int], Counter[str]] = defaultdict(Counter)
    others: Counter[tuple[str, int]] = Counter()
    for slots in drawn_slots(audit) if audit.frozen else draw(design):
        if slots.panel == Panel.SENTINEL:
            sentinel[slots.country, slots.wave][slots.language] += slots.people
        else:
            others[slots.country, slots.wave] += slots.people

    def visit(country: str, wave: int) -> Visit:
        asked = sentinel[country, wave]
        return Visit(wave, asked.total(), others[country, wave], sorted(asked))

    return [
        CountrySchedule(
            code,
            countries[code].frequency or Frequency.ONCE,
            priority,
            [visit(code, wave) for wave in range(1, design.waves + 1)],
        )
        for code, priority in sorted(priorities(design).items(), key=lambda item: -item[1])
    ]


def export_schedule(audit: Audit, extension: str) -> StreamingHttpResponse:
    header = ["country", "frequency", "priority", *(field.name for field in fields(Visit))]
    rows = [
        (
            *(row.country, row.frequency, row.priority),
            *(visit.wave, visit.sentinel_slots, visit.other_slots),
            " ".join(visit.sentinel_languages),
        )
        for row in schedule_of(audit)
        for visit in row.visits
    ]
    return table_download(f"{audit.slug}-matrix", extension, header, rows)
