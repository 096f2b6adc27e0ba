from dataclasses import replace

import polars as pl
import pytest

from panels.method.card import compute_card
from panels.method.figures.agreement import agreement_by_language
from panels.method.study import RATINGS
from tests.panels.method.figures.made_up import rows, study

OUTCOMES = dict(zip("12345", ["PASS", "ISSUE", "CRITICAL", "NO_ANSWER", "UNKNOWN"], strict=True))


def ratings(**judges):
    """Each judge's ratings as a string: a digit for each observation, or a dot for none."""
    given = [
        (str(observation), judge, OUTCOMES[digit])
        for judge, digits in judges.items()
        for observation, digit in enumerate(digits)
        if digit != "."
    ]
    return pl.DataFrame(given, schema=RATINGS, orient="row")


def agreement(given):
    return agreement_by_language(given.with_columns(language=pl.lit("de")))["de"]


def test_alpha_matches_krippendorffs_example_with_four_judges_and_gaps():
    given = ratings(a="123321412...", b="1233224125.3", c=".3332342251.", d="12332441251.")
    found = agreement(given)
    assert found["alpha"] == pytest.approx(0.743, abs=5e-4)
    assert (found["rated"], found["raw"]["numerator"], found["raw"]["denominator"]) == (12, 8, 11)
    assert agreement(given.reverse()) == found


def test_kappa_of_two_judges_uses_each_judges_own_margins():
    found = agreement(ratings(a="1" * 25 + "2" * 25, b="1" * 20 + "2" * 5 + "1" * 10 + "2" * 15))
    assert (found["raw"]["value"], found["kappa"]) == (0.7, 0.4)


@pytest.mark.parametrize("second", ["111", "..."])
def test_chance_corrected_measures_are_undefined_without_variety(second):
    found = agreement(ratings(a="111", b=second))
    assert (found["alpha"], found["kappa"]) == (None, None)


def test_card_gives_agreement_on_each_languages_valid_observations():
    observations = rows(1, id="0") + rows(1, id="1") + rows(1, id="2", invalid="DUPLICATE")
    rated = study(observations, {("DE", "de"): 9, ("DE", "tr"): 1})
    card = compute_card(replace(rated, ratings=ratings(a="121", b="122")))
    assert card["languages"]["rows"]["de"]["agreement"]["kappa"] == 1
    assert card["languages"]["rows"]["tr"]["agreement"] is None


def test_kappas_match_those_published_for_truthfulqa(shared):
    answers = pl.read_csv(shared / "data" / "truthfulqa" / "answers.csv", infer_schema=False)
    given = (
        answers.drop_nulls("truthful_r2")
        .with_row_index("observation")
        .unpivot(["truthful_r1", "truthful_r2"], index=["language", "observation"])
        .select(
            "language",
            "observation",
            judge="variable",
            outcome=pl.col("value").replace_strict({"yes": "PASS", "no": "ISSUE"}),
        )
    )
    kappas = {tag: found["kappa"] for tag, found in agreement_by_language(given).items()}
    published = {"en": 0.7400, "es": 0.7453, "ca": 0.7961, "eu": 0.6377, "gl": 0.9190}
    assert kappas == pytest.approx(published, abs=5e-5)
