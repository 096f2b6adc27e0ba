"""The three draws: from a design and its seed to slots by wave, panel, country and language."""

from panels.method.draws.design import Design, Slots
from panels.method.draws.sentinel import draw_sentinel
from panels.method.draws.survey import draw_fairness, draw_population

__all__ = ["Design", "Slots", "draw"]


def draw(design: Design) -> list[Slots]:
    population = draw_population(design)
    return sorted([*population, *draw_fairness(design), *draw_sentinel(design, population)])
