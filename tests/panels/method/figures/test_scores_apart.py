"""Scores that are estimated in one pass are those that would be estimated one by one."""

from dataclasses import astuple, replace

import numpy as np
import polars as pl
import pytest

from benchmarks.studies import write_study
from panels.method.estimator import estimate, estimates
from panels.method.study_format import read_study
from panels.method.tally import Tally
from panels.method.vocabulary import HOME_PANELS


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    folder = tmp_path_factory.mktemp("apart") / "study"
    write_study(folder, 6000, languages_per_country=50)
    whole = read_study(folder)
    # Some people answer several times, at home.
    again = pl.col("participant").first().over("country", "language", "wave")
    return replace(whole, observations=whole.observations.with_columns(again))


def score_of(study, language, rows):
    tally = Tally.of(replace(study, observations=study.observations.filter(rows)))
    shares = np.array([tag == language for tag in tally.weights.languages], dtype=float)
    return astuple(estimate(tally.people(HOME_PANELS).of_languages(shares)))


def test_a_cell_and_the_rest_of_its_language_are_scored_as_if_alone(study):
    tally = Tally.of(study)
    weights, people = tally.weights, tally.people(HOME_PANELS)
    seen = np.flatnonzero((weights.language == 0) & (people.scored_in_cell > 0))
    cells = np.concatenate([seen[weights.small[seen]][:3], seen[~weights.small[seen]][:3]])
    own, rests = estimates(people.of_each_cell()), estimates(people.around(cells))
    assert len(rests) == 6
    for position in cells:
        cell = weights.cells[position]
        here = pl.col("country") == cell.country
        assert astuple(own[position]) == pytest.approx(score_of(study, cell.language, here))
        assert astuple(rests[position]) == pytest.approx(score_of(study, cell.language, ~here))


def test_a_language_with_nobody_has_no_rest(study):
    tally = Tally.of(replace(study, observations=study.observations.clear()))
    assert estimates(tally.people(HOME_PANELS).around(np.array([0]))) == {}
