"""The frame as the weights see it: cells, weighting groups and the population they cover."""

from collections.abc import Iterable, Mapping

import numpy as np

from panels.method.estimator import Flags, Floats, Integers
from panels.method.study import Cell, Country, Language
from panels.method.vocabulary import NO_COUNTRY, Eligibility

SMALL_CELL_PERCENT = 1


class Weights:
    """The cells of eligible countries that have a population, as arrays in order of code.

    `country` and `language` hold each cell's position in `countries` and `languages`.
    """

    def __init__(
        self,
        countries: Mapping[str, Country],
        languages: Mapping[str, Language],
        frame: Iterable[Cell],
    ) -> None:
        cells = sorted(frame, key=lambda cell: (cell.country, cell.language))
        if not countries:
            everyone = sum(cell.population for cell in cells)
            countries = {NO_COUNTRY: Country(Eligibility.POPULATION, everyone)}
        self.countries = sorted(code for code, country in countries.items() if country.eligible)
        self.languages = sorted(languages)
        self.eligible_population = sum(countries[code].population for code in self.countries)
        country_at = {code: position for position, code in enumerate(self.countries)}
        language_at = {tag: position for position, tag in enumerate(self.languages)}

        self.cells = [cell for cell in cells if cell.country in country_at and cell.population]
        self.country = _integers(country_at[cell.country] for cell in self.cells)
        self.language = _integers(language_at[cell.language] for cell in self.cells)
        self.population = np.array([cell.population for cell in self.cells], dtype=np.float64)
        self.weighted = _flags(countries[code].weighted for code in self.countries)[self.country]
        self.main_language = _flags(languages[tag].main for tag in self.languages)
        self.main = self.main_language[self.language]

        self.language_population = self.by_language(self.population * self.weighted)
        self.small = self.weighted & (
            self.population * 100 < self.language_population[self.language] * SMALL_CELL_PERCENT
        )
        # A language's small cells share the group numbered as the language; the others follow.
        own_group = len(self.languages) + np.arange(len(self.cells))
        self.group = np.where(self.small, self.language, own_group)
        self.group_population = np.bincount(self.group, self.population)[self.group].astype(float)

    def cell_at(self, country: Integers, language: Integers) -> Integers:
        """The position of each pair's cell, or -1 for a pair outside the frame."""
        positions = np.full((len(self.countries), len(self.languages)), -1)
        positions[self.country, self.language] = np.arange(len(self.cells))
        return positions[country, language]

    def by_language(self, values: Floats) -> Floats:
        return np.bincount(self.language, values, len(self.languages)).astype(np.float64)

    def by_country(self, values: Floats) -> Floats:
        return np.bincount(self.country, values, len(self.countries)).astype(np.float64)

    def covered_by_language(self, has_people: Floats) -> Floats:
        """`has_people` is 1 or 0 for each cell or, in a plan, the chance of that."""
        large = self.by_language(self.population * has_people * (self.weighted & ~self.small))
        small = self.by_language(self.population * self.small)
        # One person in one small country must not stand for all the small countries.
        allowed = self.by_language(has_people * self.small) * self.language_population
        return large + np.minimum(small, allowed * SMALL_CELL_PERCENT / 100)

    def covered_by_country(self, has_people: Floats) -> Floats:
        return self.by_country(self.population * has_people * self.main)


def share_of(part: float, whole: float) -> float:
    """A cover: nothing is covered where there is no population."""
    return float(part / whole) if whole else 0.0


def _integers(values: Iterable[int]) -> Integers:
    return np.fromiter(values, dtype=np.int64)


def _flags(values: Iterable[bool]) -> Flags:
    return np.fromiter(values, dtype=np.bool_)
