"""The Population Panel and the Language Fairness top-up, in whole-number arithmetic."""

import math
from bisect import bisect_right
from collections.abc import Mapping
from itertools import accumulate

from panels.method.draws.design import Design, Slots
from panels.method.ratios import TOLERANCE, reaches
from panels.method.vocabulary import Panel

LEAST_PER_LANGUAGE = 2  # one person gives no variance


def draw_population(design: Design) -> list[Slots]:
    return [
        slots
        for language, people in population_quotas(design).items()
        for slots in _over_countries(design, Panel.POPULATION, language, [people] * design.waves)
    ]


def draw_fairness(design: Design) -> list[Slots]:
    slots = []
    for language, people in fairness_top_ups(design).items():
        each, extra = divmod(people, design.waves)
        by_wave = [each + (wave < extra) for wave in range(design.waves)]
        slots += _over_countries(design, Panel.FAIRNESS, language, by_wave)
    return slots


def population_quotas(design: Design) -> dict[str, int]:
    """Each main language's slots in one wave."""
    populations = {
        language: sum(cell.population for cell in cells)
        for language, cells in design.weighted_cells.items()
        if design.languages[language].main
    }
    quotas = largest_remainder(design.people_per_wave, populations)
    return {language: max(quota, LEAST_PER_LANGUAGE) for language, quota in quotas.items()}


def fairness_top_ups(design: Design) -> dict[str, int]:
    """Each language's further slots over the cycle."""
    quotas = population_quotas(design)
    top_ups = {}
    for language in design.weighted_cells:
        drawn = quotas.get(language, 0) * design.waves
        enough = reaches(drawn * design.response_rate, design.thresholds.estimate)
        target = design.language_targets.get(language, 0 if enough else design.fairness_target)
        needed = math.ceil(target / design.response_rate - TOLERANCE)
        if needed > drawn:
            top_ups[language] = needed - drawn
    return top_ups


def largest_remainder(total: int, sizes: Mapping[str, int]) -> dict[str, int]:
    """Split `total` in proportion to `sizes`. Equal remainders go by name."""
    whole = sum(sizes.values())
    parts = {name: total * size // whole for name, size in sizes.items()}
    by_remainder = sorted(sizes, key=lambda name: (-(total * sizes[name] % whole), name))
    for name in by_remainder[: total - sum(parts.values())]:
        parts[name] += 1
    return parts


def _over_countries(design: Design, panel: Panel, language: str, by_wave: list[int]) -> list[Slots]:
    """Systematic sampling: equal steps from a random start along the language's population."""
    cells = design.weighted_cells[language]
    ends = list(accumulate(cell.population for cell in cells))
    population = ends[-1]
    slots = []
    for wave, people in enumerate(by_wave, start=1):
        start = design.lot(panel, language, wave) % population
        step = 0
        while step < people:
            cell = bisect_right(ends, (start + step * population) // people)
            first_beyond = -((start - ends[cell] * people) // population)
            slots.append(Slots(wave, panel, cells[cell].country, language, first_beyond - step))
            step = first_beyond
    return slots
