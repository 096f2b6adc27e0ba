"""What a design can be expected to reach, before anyone is asked. Pure: it uses no models.

A plan supposes that every respondent gets a verdict, and that the adjudication gate is passed.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from panels.method.draws.design import Design, Slots
from panels.method.estimator import Floats, Integers, beta_interval
from panels.method.figures.countries import ladder_step
from panels.method.figures.languages import language_status
from panels.method.figures.scores import Assessment
from panels.method.ratios import reaches
from panels.method.second_estimator import expected_width
from panels.method.vocabulary import (
    Gate,
    GateState,
    Ladder,
    LanguageStatus,
    Method,
    Obstacle,
    Panel,
)
from panels.method.weights import share_of

# An effective n under this multiple of a threshold is lost to a little more non-response.
SAFE_MARGIN = 1.2
# The correlation that a plan supposes between one person's answers.
ALIKE = 0.5


@dataclass(frozen=True)
class Outlook:
    """`interval_width` is the widest, at a score of one half; None where no score is expected.

    `likely_width` is less where the method gains from a person's several answers.
    """

    slots: int
    respondents: float
    effective_n: float
    cover: float
    interval_width: float | None
    likely_width: float | None


@dataclass(frozen=True)
class LanguagePlan(Outlook):
    """`suggested_target`, put in `Design.language_targets`, clears `estimate` with room."""

    population_slots: int
    fairness_slots: int
    status: LanguageStatus
    only_just: bool
    suggested_target: int | None


@dataclass(frozen=True)
class CountryPlan(Outlook):
    sentinel_slots: int
    chance_observed: float
    ladder: Ladder


@dataclass(frozen=True)
class Plan:
    population: Outlook
    languages: dict[str, LanguagePlan]
    countries: dict[str, CountryPlan]


def plan(design: Design, drawn: Sequence[Slots]) -> Plan:
    """By method 1, whose interval is as wide with several answers a person as with one."""
    return plan_with_several_answers(replace(design, answers_per_person=1), drawn)


def plan_with_several_answers(design: Design, drawn: Sequence[Slots]) -> Plan:
    in_population = _slots_by_cell(design, drawn, Panel.POPULATION)
    in_both = in_population + _slots_by_cell(design, drawn, Panel.FAIRNESS)
    return Plan(
        _population_outlook(design, in_both if design.method == Method.COMBINED else in_population),
        _language_plans(design, in_population, in_both),
        _country_plans(design, in_both, drawn),
    )


def _population_outlook(design: Design, slots: Floats) -> Outlook:
    weights = design.weights
    slots = slots * weights.main
    shares = weights.language_population * weights.main_language
    present = shares * _chance_of_anyone(design, weights.by_language(slots))
    squares = _divide(present**2, _effective_n_by_language(design, slots))
    covered = weights.covered_by_language(_chance_of_anyone(design, slots))
    effective_n = share_of(present.sum() ** 2, squares.sum())
    return _outlook(design, int(slots.sum()), effective_n, share_of(covered.sum(), shares.sum()))


def _language_plans(design: Design, population: Floats, both: Floats) -> dict[str, LanguagePlan]:
    weights, thresholds = design.weights, design.thresholds
    population_slots, slots = weights.by_language(population), weights.by_language(both)
    effective_n = _effective_n_by_language(design, both)
    covered = weights.covered_by_language(_chance_of_anyone(design, both))
    plans = {}
    for position, tag in enumerate(weights.languages):
        cover = share_of(covered[position], weights.language_population[position])
        outlook = _outlook(design, int(slots[position]), float(effective_n[position]), cover)
        judged = replace(design.languages[tag], gates=dict.fromkeys(Gate, GateState.PASSED))
        status, _ = language_status(
            judged, _assessment(outlook), cover, thresholds, tested=outlook.slots > 0
        )
        plans[tag] = LanguagePlan(
            **vars(outlook),
            population_slots=int(population_slots[position]),
            fairness_slots=outlook.slots - int(population_slots[position]),
            status=status,
            only_just=any(
                reaches(outlook.effective_n, threshold)
                and not reaches(outlook.effective_n, threshold * SAFE_MARGIN)
                for threshold in (thresholds.exploratory, thresholds.estimate)
            ),
            suggested_target=_suggested_target(design, outlook),
        )
    return plans


def _country_plans(design: Design, slots: Floats, drawn: Sequence[Slots]) -> dict[str, CountryPlan]:
    weights = design.weights
    scoring = slots * weights.main
    effective_n = _effective_n(
        design, weights.country, weights.population, scoring, len(weights.countries)
    )
    covered = weights.covered_by_country(_chance_of_anyone(design, scoring))
    survey_slots = weights.by_country(slots)
    main = {tag for tag, language in design.languages.items() if language.main}
    sentinels: Counter[str] = Counter()
    scored_waves = defaultdict(set)
    for wave, panel, country, language, people in drawn:
        if panel == Panel.SENTINEL:
            sentinels[country] += people
        elif language in main:
            scored_waves[country].add(wave)

    plans = {}
    for position, code in enumerate(weights.countries if design.countries else ()):
        people = int(survey_slots[position]) + sentinels[code]
        cover = share_of(covered[position], design.countries[code].population)
        outlook = _outlook(design, people, float(effective_n[position]), cover)
        plans[code] = CountryPlan(
            **vars(outlook),
            sentinel_slots=sentinels[code],
            chance_observed=1 - (1 - design.response_rate) ** people,
            ladder=ladder_step(
                _assessment(outlook),
                cover,
                design.thresholds,
                people=max(1, math.floor(outlook.respondents)),
                waves=1,
                scored_waves=len(scored_waves[code]),
            ),
        )
    return plans


def _outlook(design: Design, slots: int, effective_n: float, cover: float) -> Outlook:
    width = likely = None
    if effective_n and reaches(effective_n, design.thresholds.exploratory):
        low, high = beta_interval(0.5, effective_n)
        width = high - low
        spread = (ALIKE + (1 - ALIKE) / design.answers_per_person) / 4
        likely = expected_width(effective_n, spread / effective_n, step=0.5 / effective_n)
    return Outlook(slots, slots * design.response_rate, effective_n, cover, width, likely)


def _assessment(outlook: Outlook) -> Assessment:
    withheld = Obstacle.TOO_FEW_PEOPLE if outlook.interval_width is None else None
    return Assessment(
        round(outlook.respondents), outlook.effective_n, outlook.effective_n, withheld=withheld
    )


def _suggested_target(design: Design, outlook: Outlook) -> int | None:
    safe = design.thresholds.estimate * SAFE_MARGIN
    if not outlook.slots or reaches(outlook.effective_n, safe):
        return None
    # The margin is taken twice, since the further slots fall a little unevenly too.
    needed = outlook.respondents / outlook.effective_n * safe * SAFE_MARGIN
    return max(design.fairness_target, math.ceil(needed))


def _slots_by_cell(design: Design, drawn: Sequence[Slots], panel: Panel) -> Floats:
    counts: Counter[tuple[str, str]] = Counter()
    for slots in drawn:
        if slots.panel == panel:
            counts[slots.country, slots.language] += slots.people
    cells = design.weights.cells
    return np.array([counts.get((cell.country, cell.language), 0) for cell in cells], dtype=float)


def _effective_n_by_language(design: Design, slots: Floats) -> Floats:
    weights = design.weights
    groups, cell = np.unique(weights.group, return_index=True)
    return _effective_n(
        design,
        weights.language[cell],
        weights.group_population[cell],
        np.bincount(weights.group, slots)[groups].astype(np.float64),
        len(weights.languages),
    )


def _effective_n(
    design: Design, row: Integers, population: Floats, slots: Floats, rows: int
) -> Floats:
    """Kish's n for each row, from the expected sum of weights and of their squares.

    Each position is a weighting group whose slots respond independently. With full response the
    result is exactly what the card will show.
    """
    sizes, size = np.unique(slots.astype(np.int64), return_inverse=True)
    mean_inverse = np.array([_mean_inverse(int(n), design.response_rate) for n in sizes])
    total = np.bincount(row, population * _chance_of_anyone(design, slots), rows)
    squares = np.bincount(row, population**2 * mean_inverse[size], rows)
    return _divide(total.astype(np.float64) ** 2, squares.astype(np.float64))


@lru_cache(maxsize=4096)
def _mean_inverse(slots: int, rate: float) -> float:
    """The expectation of 1 / respondents, taken as 0 where nobody responds."""
    # By Hoeffding's inequality, counts further from the mean have a chance under 1e-21.
    mean, reach = round(slots * rate), 5 * math.isqrt(slots) + 7
    counts = np.arange(max(mean - reach, 0), min(mean + reach, slots) + 1)
    from scipy.special import bdtr  # Slow to import, and many commands plan nothing.

    return float(np.diff(bdtr(counts, slots, rate)) @ (1 / counts[1:]))


def _chance_of_anyone(design: Design, slots: Floats) -> Floats:
    return 1 - (1 - design.response_rate) ** slots


def _divide(numerators: Floats, denominators: Floats) -> Floats:
    quotients = np.zeros_like(numerators)
    np.divide(numerators, denominators, out=quotients, where=denominators > 0)
    return quotients
