"""The score with upheld disputes applied, where a model labelled and people checked a sample."""

from dataclasses import replace

import polars as pl
import pytest

from panels.method.card import compute_card
from panels.method.study import QUESTION_OBSERVATIONS, Header, Language, Study, Thresholds
from panels.method.study_format import read_study, write_study
from panels.method.vocabulary import StudyKind, Support
from panels.tables.faults import BadInput

# Each has the label ISSUE and a chance of one half: id, people's verdict, and whether it was drawn.
ROWS = [("d", "ISSUE", True), ("c", "ISSUE", True), ("b", "ISSUE", False), ("a", None, False)]


def study_with(**states):
    place = {"wave": 1, "language": "en", "question": "q", "product": "Orion", "entity": "Example"}
    drawn = {"model_outcome": "ISSUE", "check_chance": 0.5, "identical": False, "missing": False}
    rows = [
        {"id": key, "outcome": outcome, "checked": checked} | place | drawn
        for key, outcome, checked in ROWS
    ]
    reply = {"party": "product", "name": "Orion", "first_wave": 1, "last_wave": 1}
    reply |= {"sent_on": "2027-01-04", "deadline": "2027-01-18"}
    reply["disputes"] = [{"observation": key, "state": state} for key, state in states.items()]
    header = Header("Study", "", "", "Owner", method_version=2, study_kind=StudyKind.QUESTIONS)
    return Study(
        replace(header, repeats=4, thresholds=Thresholds(exploratory=1)),
        countries={},
        languages={"en": Language(next(iter(Support)))},
        frame=[],
        observations=pl.DataFrame(rows, QUESTION_OBSERVATIONS),
        record={"right_of_reply": [reply]},
    )


def scores(study):
    [score] = compute_card(study)["right_of_reply"]["scores"]
    return score["first"]["value"], score["applied"]["value"]


def test_a_checked_answer_counts_by_its_chance_and_an_unchecked_one_not_at_all(tmp_path):
    # The guess becomes 1/3, and the values are 5/3, -1/3, 1/3 and 1/3.
    assert scores(study_with(d="upheld", c="rejected")) == (0, pytest.approx(0.5))
    assert scores(study_with(b="upheld")) == (0, 0)

    write_study(study_with(d="upheld"), tmp_path, public=True)
    assert scores(read_study(tmp_path)) == (0, pytest.approx(0.5))


@pytest.mark.parametrize("states", [{"z": "waiting"}, {"a": "upheld"}, {"d": "won"}])
def test_a_record_that_does_not_fit_its_study_is_refused(states):
    with pytest.raises(BadInput, match="damaged"):
        compute_card(study_with(**states))
