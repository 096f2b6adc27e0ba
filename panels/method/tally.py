"""From observations to people by cell, in an order that the order of the rows cannot change."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
import polars as pl

from panels.method.estimator import Integers
from panels.method.people import RESULTS, VALUE_RESULTS, People, numbers
from panels.method.ratios import Ratio, ratio
from panels.method.study import Study
from panels.method.values import VALUE_COLUMNS, is_sampled, settled, sum_values, with_values
from panels.method.vocabulary import HOME_PANELS, SCORED, SURVEY_PANELS, Outcome, Panel
from panels.method.weights import Weights

IN_SURVEY = pl.col("panel").is_in(SURVEY_PANELS)


@dataclass(frozen=True)
class Tally:
    """`rows` are the observations that count: valid, and in an eligible country.

    They gain `person` (a number for the participant) and `cell` (a position in `weights.cells`,
    or -1), and an answer not judged yet is UNKNOWN. `ratings` are those of these rows, each with
    its language and wave, and a number for its observation.

    Under method 2, `observations` are the study's as `settled`, and `rows` have their values.
    """

    study: Study
    observations: pl.DataFrame
    weights: Weights
    rows: pl.DataFrame
    ratings: pl.DataFrame
    all_waves: bool = True

    @classmethod
    def of(cls, study: Study) -> Self:
        weights = Weights(study.countries, study.languages, study.frame)
        has_values = study.header.method_version > 1
        observations = settled(study.completed()) if has_values else study.observations
        rows = (
            observations.with_columns(
                pl.col("country").cast(pl.Enum(weights.countries), strict=False),
                pl.col("language").cast(pl.Enum(weights.languages)),
                pl.col("outcome").fill_null(Outcome.UNKNOWN.value),
            )
            .with_row_index("person")
            .with_columns(pl.col("person").min().over("participant"))
            .drop("participant")
            .filter(pl.col("invalid").is_null(), pl.col("country").is_not_null())
        )
        cell = weights.cell_at(numbers(rows, "country"), numbers(rows, "language"))
        rated = rows.select("id", "language", "wave").with_row_index("observation")
        ratings = study.ratings.rename({"observation": "id"}).join(rated, on="id").drop("id")
        rows = rows.with_columns(cell=pl.Series(cell, dtype=pl.Int32))
        return cls(study, observations, weights, with_values(rows) if has_values else rows, ratings)

    @property
    def has_values(self) -> bool:
        return self.study.header.method_version > 1

    @cached_property
    def sampled(self) -> bool:
        return self.has_values and is_sampled(self.rows)

    @cached_property
    def checked(self) -> pl.DataFrame:
        """The rows whose outcome is people's, and not a label."""
        return self.rows.filter("checked") if self.sampled else self.rows

    def estimated_counts(
        self, key: str, column: str, *, survey_only: bool = True
    ) -> dict[str, dict[str, float]]:
        """As `counts_by`, but each checked row stands for 1 ÷ its chance rows."""
        chance = pl.col("check_chance") if self.sampled else pl.lit(1)
        rows = self.checked.lazy().filter(IN_SURVEY if survey_only else pl.lit(True))
        found = rows.group_by(key, column, *(["check_chance"] if self.sampled else [])).len()
        alike = found.select(key, column, "len", chance=chance).drop_nulls().collect()
        counts: dict[str, dict[str, float]] = defaultdict(lambda: defaultdict(int))
        for code, value, count, drawn_with in alike.sort("chance").iter_rows():
            counts[code][value] += count if drawn_with == 1 else count / drawn_with
        return counts

    def only_wave(self, wave: int) -> Self:
        rows, ratings = (one.filter(pl.col("wave") == wave) for one in (self.rows, self.ratings))
        rows = with_values(rows) if self.sampled else rows  # with this wave's own guesses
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
        results = ("question", *VALUE_COLUMNS) if self.has_values else ("outcome",)
        rows = self.rows.select("id", "person", "country", "cell", "panel", "wave", *results)
        rows = rows.filter(pl.col("panel").is_in(HOME_PANELS))
        person = numbers(rows, "person")
        place = numbers(rows, "cell") * len(Panel) + numbers(rows, "panel")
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
        home[numbers(firsts, "person")] = numbers(firsts, "place")
        return rows.drop("id").filter(
            pl.lit(pl.Series(home[person] == place)),
            pl.col("cell") >= 0,
            pl.col("outcome") != Outcome.ACCESS_FAILURE.value,
        )

    @cached_property
    def _alike(self) -> pl.DataFrame:
        return self.alike(self.at_home)

    def alike(self, at_home: pl.DataFrame) -> pl.DataFrame:
        """How many people have each combination of home and results. A `kind` numbers results."""
        person = numbers(at_home, "person")
        row_of = np.full(self._person_limit, -1)
        row_of[person] = np.arange(len(person))
        present = row_of >= 0

        def count(*outcomes: Outcome) -> Integers:
            matches = at_home["outcome"].is_in(outcomes).to_numpy()
            return np.bincount(person[matches], minlength=self._person_limit)[present]

        people = at_home.select("cell", "panel")[row_of[present]].with_columns(
            passes=count(Outcome.PASS), scored=count(*SCORED), unknown=count(Outcome.UNKNOWN)
        )
        if self.sampled:
            sums = sum_values(at_home, (np.cumsum(present) - 1)[person], people.height)
            people = people.with_columns(
                **{name: sums[name] for name in ("passes", *VALUE_RESULTS)}
            )
        alike = people.group_by(people.columns).len("people").sort(people.columns)
        if self.has_values and not self.sampled:
            alike = alike.with_columns(**dict.fromkeys(VALUE_RESULTS, 0.0) | {"high": "unknown"})
        results = [name for name in (*RESULTS, *VALUE_RESULTS) if name in alike.columns]
        return alike.with_columns(kind=pl.struct(results).rank("dense"))

    def people(self, panels: Sequence[Panel], alike: pl.DataFrame | None = None) -> People:
        alike = self._alike if alike is None else alike
        return People(self.weights, alike.filter(pl.col("panel").is_in(panels)))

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


def counts_by(rows: pl.DataFrame, key: str, column: str) -> dict[str, Counter[str]]:
    """How often each value of `column` occurs for each value of `key`."""
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for code, value, count in rows.group_by(key, column).len().drop_nulls().iter_rows():
        counts[code][value] = count
    return counts


def distinct_by(rows: pl.DataFrame, key: str, column: str) -> Counter[str]:
    """How many different values of `column` each value of `key` has."""
    return Counter(dict(rows.group_by(key).agg(pl.col(column).n_unique()).iter_rows()))
