"""People who are alike in home and results, ready to be weighted for any score."""

import numpy as np
import polars as pl

from panels.method.estimator import Flags, Floats, Integers, Sample
from panels.method.second_estimator import ValueSample
from panels.method.weights import Weights

RESULTS = ("passes", "scored", "unknown")
# What method 2 knows of a person besides.
VALUE_RESULTS = ("low", "high", "doubt", "miss_pass", "miss_other")


class People:
    def __init__(self, weights: Weights, alike: pl.DataFrame) -> None:
        self._weights = weights
        self._cell, self._people = numbers(alike, "cell"), numbers(alike, "people")
        self._kind = numbers(alike, "kind")
        names = [name for name in (*RESULTS, *VALUE_RESULTS) if name in alike.columns]
        self._results = {name: alike[name].to_numpy() for name in names}
        self._type: type[Sample] = ValueSample if "doubt" in names else Sample
        scored = self._people * (self._results["scored"] > 0)
        self.scored_in_cell = np.bincount(self._cell, scored, len(weights.cells))
        self.has_people: Floats = (self.scored_in_cell > 0).astype(np.float64)

    def of_languages(self, shares: Floats) -> Sample:
        """A stratum for each language that has a share."""
        weights = self._weights
        chosen = self._in(weights.weighted & (shares > 0)[weights.language])
        cell = self._cell[chosen]
        language = weights.language[cell]
        groups = weights.group[cell], weights.group_population[cell]
        return self._sample(chosen, language, shares[language], *groups)

    def of_each_cell(self) -> Sample:
        """A score for each cell, whose people weigh the same."""
        cell, alike = self._cell, np.ones(len(self._cell))
        return self._sample(np.arange(len(cell)), cell, alike, cell, alike, apart=True)

    def around(self, cells: Integers) -> Sample:
        """For each of some cells of one language, that language's score without it."""
        weights = self._weights
        chosen = self._in(weights.weighted & (weights.language == weights.language[cells[0]]))
        cell, people = self._cell[chosen], self._people[chosen]
        # Most cells share one weighting group, so its kinds of people are far fewer than its rows.
        _, group = np.unique(weights.group[cell], return_inverse=True)
        traits = group * (self._kind.max(initial=0) + 1) + self._kind[chosen]
        _, first, kind = np.unique(traits, return_index=True, return_inverse=True)
        others = np.tile(np.bincount(kind, people).astype(np.int64), (len(cells), 1))
        left_out, own = np.nonzero(cells[:, np.newaxis] == cell)
        np.subtract.at(others, (left_out, kind[own]), people[own])
        left_out, present = np.nonzero(others)
        row = first[present]
        return self._sample(
            chosen[row],
            cells[left_out],
            np.ones(len(row)),
            left_out * len(first) + group[row],
            weights.group_population[cell[row]],
            people=others[left_out, present],
            apart=True,
        )

    def of_country(self, position: int) -> Sample:
        """A stratum for each of the country's main-language cells."""
        weights = self._weights
        chosen = self._in(weights.main & (weights.country == position))
        cell = self._cell[chosen]
        population = weights.population[cell]
        return self._sample(chosen, cell, population, cell, population)

    def _in(self, cells: Flags) -> Integers:
        return np.flatnonzero(cells[self._cell])

    def _sample(
        self,
        rows: Integers,
        stratum: Integers,
        share: Floats,
        group: Integers,
        population: Floats,
        *,
        people: Integers | None = None,
        apart: bool = False,
    ) -> Sample:
        people = self._people[rows] if people is None else people
        results = {name: column[rows] for name, column in self._results.items()}
        return self._type(stratum, share, group, population, people, **results, apart=apart)


def numbers(rows: pl.DataFrame, column: str) -> Integers:
    return rows[column].to_physical().to_numpy().astype(np.int64)
