"""From observations to people by cell, in an order that the order of the rows cannot change."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
import polars as pl

from panels.method.estimator import Flags, Floats, Integers, Sample
from panels.method.ratios import Ratio, ratio
from panels.method.study import Study
from panels.method.vocabulary import HOME_PANELS, SCORED, SURVEY_PANELS, Outcome, Panel
from panels.method.weights import Weights

IN_SURVEY = pl.col("panel").is_in(SURVEY_PANELS)


@dataclass(frozen=True)
class Tally:
    """`rows` are the observations that count: valid, and in an eligible country.

    They gain `person` (a number for the participant) and `cell` (a position in `weights.cells`,
    or -1), and an answer not judged yet is UNKNOWN. `ratings` are those of these rows, each with
    its language and wave, and a number for its observation.
    """

    study: Study
    weights: Weights
    rows: pl.DataFrame
    ratings: pl.DataFrame
    all_waves: bool = True

    @classmethod
    def of(cls, study: Study) -> Self:
        weights = Weights(study.countries, study.languages, study.frame)
        rows = (
            study.observations.with_columns(
                pl.col("country").cast(pl.Enum(weights.countries), strict=False),
                pl.col("language").cast(pl.Enum(weights.languages)),
                pl.col("outcome").fill_null(Outcome.UNKNOWN.value),
            )
            .with_row_index("person")
            .with_columns(pl.col("person").min().over("participant"))
            .drop("participant")
            .filter(pl.col("invalid").is_null(), pl.col("country").is_not_null())
        )
        cell = weights.cell_at(_numbers(rows, "country"), _numbers(rows, "language"))
        rated = rows.select("id", "language", "wave").with_row_index("observation")
        ratings = study.ratings.rename({"observation": "id"}).join(rated, on="id").drop("id")
        return cls(study, weights, rows.with_columns(cell=pl.Series(cell, dtype=pl.Int32)), ratings)

    def only_wave(self, wave: int) -> Self:
        rows, ratings = (one.filter(pl.col("wave") == wave) for one in (self.rows, self.ratings))
        return replace(self, rows=rows, ratings=ratings, all_waves=False)

    @cached_property
    def waves(self) -> list[int]:
        """Those with any observation, whether or not it counts."""
        return self.study.observations["wave"].unique().sort().to_list()

    @property
    def _person_limit(self) -> int:
        return self.study.observations.height

    @cached_property
    def at_home(self) -> pl.DataFrame:
        """The responses that people gave at home, where that is a cell of the frame."""
        rows = self.rows.select("id", "person", "country", "cell", "panel", "wave", "outcome")
        rows = rows.filter(pl.col("panel").is_in(HOME_PANELS))
        person = _numbers(rows, "person")
        place = _numbers(rows, "cell") * len(Panel) + _numbers(rows, "panel")
        home = np.empty(self._person_limit, dtype=np.int64)
        home[person] = place
        # Sorting ids as text is slow, and matters only for people seen in several places.
        moved = np.zeros(self._person_limit, dtype=np.bool_)
        moved[person[home[person] != place]] = True
        firsts = (
            rows.select("person", "wave", "id", place=place)
            .filter(moved[person])
            .sort("wave", "id")
            .unique("person", keep="first")
        )
        home[_numbers(firsts, "person")] = _numbers(firsts, "place")
        return rows.drop("id").filter(
            pl.lit(pl.Series(home[person] == place)),
            pl.col("cell") >= 0,
            pl.col("outcome") != Outcome.ACCESS_FAILURE.value,
        )

    @cached_property
    def _alike(self) -> pl.DataFrame:
        """How many people have each combination of home and results."""
        person = _numbers(self.at_home, "person")
        row_of = np.full(self._person_limit, -1)
        row_of[person] = np.arange(len(person))
        present = row_of >= 0

        def count(*outcomes: Outcome) -> Integers:
            matches = self.at_home["outcome"].is_in(outcomes).to_numpy()
            return np.bincount(person[matches], minlength=self._person_limit)[present]

        people = self.at_home.select("cell", "panel")[row_of[present]].with_columns(
            passes=count(Outcome.PASS), scored=count(*SCORED), unknown=count(Outcome.UNKNOWN)
        )
        return people.group_by(people.columns).len("people").sort(people.columns)

    def people(self, panels: Sequence[Panel]) -> "People":
        return People(self.weights, self._alike.filter(pl.col("panel").is_in(panels)))

    def response_rates(self, key: str) -> dict[str, Ratio]:
        """By "country" or "language", leaving out those whose plan is not known."""
        # The plan counts the slots of all waves together.
        if not self.all_waves or all(cell.planned is None for cell in self.weights.cells):
            return {}
        survey = self.rows.select(key, "cell", "person", "panel").filter(IN_SURVEY)
        answered = set(survey["cell"].unique())
        slots: Counter[str] = Counter()
        unplanned = set()
        for position, cell in enumerate(self.weights.cells):
            if cell.planned is not None:
                slots[getattr(cell, key)] += cell.planned
            elif position in answered:
                unplanned.add(getattr(cell, key))
        people = distinct_by(survey, key, "person")
        return {code: ratio(people[code], slots[code]) for code in slots.keys() - unplanned}


class People:
    """The people of some panels, ready to be weighted for any score."""

    def __init__(self, weights: Weights, alike: pl.DataFrame) -> None:
        self._weights = weights
        self._cell = _numbers(alike, "cell")
        self._results = [
            _numbers(alike, name) for name in ("people", "passes", "scored", "unknown")
        ]
        people, _, scored, _ = self._results
        self.scored_in_cell = np.bincount(self._cell, people * (scored > 0), len(weights.cells))
        self.has_people: Floats = (self.scored_in_cell > 0).astype(np.float64)

    def of_languages(self, shares: Floats) -> Sample:
        """A stratum for each language that has a share."""
        weights = self._weights
        chosen = self._in(weights.weighted & (shares > 0)[weights.language])
        cell = self._cell[chosen]
        language = weights.language[cell]
        return Sample(
            language,
            shares[language],
            weights.group[cell],
            weights.group_population[cell],
            *(column[chosen] for column in self._results),
        )

    def of_each_cell(self) -> Sample:
        """A score for each cell, whose people weigh the same."""
        cell, alike = self._cell, np.ones(len(self._cell))
        return Sample(cell, alike, cell, alike, *self._results, apart=True)

    def around(self, cells: Integers) -> Sample:
        """For each of some cells of one language, that language's score without it."""
        weights = self._weights
        chosen = self._in(weights.weighted & (weights.language == weights.language[cells[0]]))
        cell = self._cell[chosen]
        people, *results = (column[chosen] for column in self._results)
        # Most cells share one weighting group, so its kinds of people are far fewer than its rows.
        _, group = np.unique(weights.group[cell], return_inverse=True)
        traits = np.stack([group, *results])
        _, first, kind = np.unique(
            np.ravel_multi_index(tuple(traits), tuple(traits.max(axis=1, initial=0) + 1)),
            return_index=True,
            return_inverse=True,
        )
        others = np.tile(np.bincount(kind, people).astype(np.int64), (len(cells), 1))
        left_out, own = np.nonzero(cells[:, np.newaxis] == cell)
        np.subtract.at(others, (left_out, kind[own]), people[own])
        left_out, present = np.nonzero(others)
        row = first[present]
        return Sample(
            cells[left_out],
            np.ones(len(row)),
            left_out * len(first) + group[row],
            weights.group_population[cell[row]],
            others[left_out, present],
            *(column[row] for column in results),
            apart=True,
        )

    def of_country(self, position: int) -> Sample:
        """A stratum for each of the country's main-language cells."""
        weights = self._weights
        chosen = self._in(weights.main & (weights.country == position))
        cell = self._cell[chosen]
        population = weights.population[cell]
        return Sample(
            cell, population, cell, population, *(column[chosen] for column in self._results)
        )

    def _in(self, cells: Flags) -> Integers:
        return np.flatnonzero(cells[self._cell])


def counts_by(rows: pl.DataFrame, key: str, column: str) -> dict[str, Counter[str]]:
    """How often each value of `column` occurs for each value of `key`."""
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for code, value, count in rows.group_by(key, column).len().drop_nulls().iter_rows():
        counts[code][value] = count
    return counts


def distinct_by(rows: pl.DataFrame, key: str, column: str) -> Counter[str]:
    """How many different values of `column` each value of `key` has."""
    return Counter(dict(rows.group_by(key).agg(pl.col(column).n_unique()).iter_rows()))


def _numbers(rows: pl.DataFrame, column: str) -> Integers:
    return rows[column].to_physical().to_numpy().astype(np.int64)
