import json

import pytest

from panels.method.card import compute_card
from panels.method.study_format import read_study
from tests.paths import SECOND_STUDIES, STUDIES

FOLDERS = sorted([*STUDIES.iterdir(), *SECOND_STUDIES.iterdir()])


def assert_contains(card, expected, path="card"):
    if isinstance(expected, dict):
        for key, value in expected.items():
            assert_contains(card[key], value, f"{path}.{key}")
    elif isinstance(expected, float):
        assert card == pytest.approx(expected, rel=1e-9, abs=1e-9), path
    else:
        assert card == expected, path


def assert_right_figures(folder):
    card = compute_card(read_study(folder))
    assert_contains(card, json.loads((folder / "expected.json").read_text()))


@pytest.mark.parametrize("folder", FOLDERS, ids=lambda folder: folder.name)
def test_synthetic_study_gives_its_reference_figures(folder):
    assert_right_figures(folder)


@pytest.mark.parametrize(
    "name", ["studies/truthfulqa", "studies-2/truthfulqa-league", "studies-2/nq301-assisted"]
)
def test_real_answers_give_their_reference_figures(shared, name):
    assert_right_figures(shared / name)
