"""The Country Sentinel Panel: which country is visited in which wave, and in which language."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping

from panels.method.draws.design import Design, Slots
from panels.method.vocabulary import Frequency, Panel, PriorityFactor

ENOUGH_POPULATION_SLOTS = 3
REPEATED = (Frequency.INCIDENT, Frequency.EVERY_WAVE, Frequency.PERIODIC)

Visits = dict[int, int]  # people by wave


def draw_sentinel(design: Design, population: Iterable[Slots]) -> list[Slots]:
    languages = _languages_by_country(design)
    return [
        slots
        for country, visits in sentinel_schedule(design, population).items()
        for slots in _rotate(design, country, visits, languages[country], turn=0)
    ]


def sentinel_schedule(design: Design, population: Iterable[Slots]) -> dict[str, Visits]:
    """Within a class, a country of higher priority never starts later than one of lower."""
    drawn: Counter[str] = Counter()
    for slots in population:
        drawn[slots.country] += slots.people
    priority = priorities(design)
    classes = defaultdict(list)
    for code in sorted(priority, key=lambda code: (-priority[code], design.lot("priority", code))):
        frequency = design.countries[code].frequency
        if frequency in REPEATED:
            classes[frequency].append(code)
        elif drawn[code] < ENOUGH_POPULATION_SLOTS:
            classes[Frequency.ONCE].append(code)

    load: Counter[int] = Counter()
    schedule: dict[str, Visits] = {}
    # The single visits go last, because they can fill any wave that the others left light.
    for frequency in (*REPEATED, Frequency.ONCE):
        possible_starts = range(1, _step(design, frequency) + 1)
        starts = []
        for _ in classes[frequency]:
            starts.append(min(possible_starts, key=load.__getitem__))
            load.update(_visits(design, frequency, starts[-1]))
        for code, start in zip(classes[frequency], sorted(starts), strict=True):
            schedule[code] = _visits(design, frequency, start)
    return schedule


def priorities(design: Design) -> dict[str, float]:
    """Each eligible country's weighted mean of the factors, from 0 to 1.

    A factor not given is 0, but for population, which is relative to the largest country.
    """
    eligible = {code: one for code, one in design.countries.items() if one.eligible}
    largest = max((country.population for country in eligible.values()), default=0) or 1
    weights = design.priority_weights
    total = math.fsum(weights.values()) or 1
    scores = {}
    for code, country in eligible.items():
        factors = {
            PriorityFactor.POPULATION: country.population / largest,
            **design.priority_factors.get(code, {}),
        }
        scores[code] = math.fsum(weights.get(name, 0) * factors[name] for name in factors) / total
    return scores


def slots_for_raised_class(
    design: Design, drawn: Iterable[Slots], country: str, frequency: Frequency, first_wave: int
) -> list[Slots]:
    """The slots to add to those `drawn` for `country` to have `frequency` from `first_wave` on.

    No slot is moved or removed, and the rotation of languages goes on where it stopped.
    """
    if not design.countries[country].eligible or frequency == Frequency.OUTSIDE_REACH:
        raise ValueError(f"{country} is outside the sentinel cycle")
    planned: Counter[int] = Counter()
    for slots in drawn:
        if (slots.panel, slots.country) == (Panel.SENTINEL, country):
            planned[slots.wave] += slots.people
    # Start so as to take in a visit that is already planned, if one comes soon enough.
    possible_starts = range(first_wave, first_wave + _step(design, frequency))
    start = next((wave for wave in possible_starts if planned[wave]), first_wave)
    missing = Counter(_visits(design, frequency, start)) - planned
    languages = _languages_by_country(design)[country]
    return _rotate(design, country, missing, languages, turn=planned.total())


def countries_without_language(design: Design) -> list[str]:
    """The eligible countries that can be observed only in the fallback language."""
    languages = _languages_by_country(design)
    return sorted(
        code for code, one in design.countries.items() if one.eligible and not languages[code]
    )


def _step(design: Design, frequency: Frequency) -> int:
    steps = {Frequency.ONCE: design.waves, Frequency.PERIODIC: min(design.period, design.waves)}
    return steps.get(frequency, 1)


def _visits(design: Design, frequency: Frequency, start: int) -> Visits:
    incident = frequency == Frequency.INCIDENT
    people = design.people_per_incident_visit if incident else design.people_per_visit
    return dict.fromkeys(range(start, design.waves + 1, _step(design, frequency)), people)


def _languages_by_country(design: Design) -> dict[str, list[str]]:
    """Main languages first, and among them the most spoken."""
    experimental = {tag for tag, language in design.languages.items() if not language.main}
    languages = defaultdict(list)
    for cell in sorted(
        design.weights.cells, key=lambda cell: (cell.language in experimental, -cell.population)
    ):
        languages[cell.country].append(cell.language)
    return languages


def _rotate(
    design: Design, country: str, visits: Mapping[int, int], languages: list[str], turn: int
) -> list[Slots]:
    if not languages:
        if design.fallback_language is None:
            raise ValueError(f"{country} has no language in scope: choose a fallback language")
        languages = [design.fallback_language]
    waves = [wave for wave, people in sorted(visits.items()) for _ in range(people)]
    asked = Counter(
        (wave, languages[number % len(languages)]) for number, wave in enumerate(waves, start=turn)
    )
    return [
        Slots(wave, Panel.SENTINEL, country, language, people)
        for (wave, language), people in asked.items()
    ]
