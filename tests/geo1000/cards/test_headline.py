import pytest

from geo1000.cards.headline import country_finding, headline, language_finding
from panels.method.card import compute_card
from tests.panels.method.figures.made_up import language, rows, scoring, study

FRAME = {("DE", "de"): 9000, ("ET", "am"): 1000}
AMHARIC = {"country": "ET", "language": "am"}
THREE = FRAME | {("NG", "yo"): 1000}
YORUBA = {"country": "NG", "language": "yo"}
UNSUPPORTED = {"yo": language("LS-2")}

CASES = {
    "an established gap": (
        study(scoring(380, 400) + scoring(116, 200, **AMHARIC), FRAME),
        ["91 out of 100 overall, but 58 in Amharic."],
    ),
    "a gap that may be chance": (
        study(scoring(180, 200) + scoring(174, 200, **AMHARIC), FRAME),
        [
            "90 out of 100 overall.",
            "Of the compared languages Amharic is lowest, at 87, but the gap may be due to chance.",
        ],
    ),
    "equal languages": (
        study(scoring(180, 200) + scoring(180, 200, **AMHARIC), FRAME),
        ["90 out of 100 overall.", "No gap is established between the compared languages."],
    ),
    "nothing observed": (study([], FRAME), ["Nothing has been observed, so there is no score."]),
    "too few people": (
        study(scoring(5, 5) + scoring(1, 5, **AMHARIC), FRAME),
        [
            "Too few people for an overall score.",
            "The evidence does not allow languages to be compared.",
        ],
    ),
    "too many unknowns": (
        study(scoring(90, 100) + rows(50, "UNKNOWN")),
        [
            "No overall score: too many answers lack a verdict.",
            "German is the only language in scope.",
        ],
    ),
    "a small sample": (
        study(scoring(40, 50)),
        ["An exploratory score of 80 out of 100.", "German is the only language in scope."],
    ),
    "partial cover": (
        study(scoring(380, 400) + scoring(116, 200, **AMHARIC), FRAME | {("FR", "fr"): 9000}),
        [
            "A partial score of 91 out of 100.",
            "Compared languages range from 58 in Amharic to 95 in German.",
        ],
    ),
    "a small sample with partial cover": (
        study(scoring(40, 50, **AMHARIC), FRAME),
        [
            "A partial, exploratory score of 80 out of 100.",
            "The evidence does not allow languages to be compared.",
        ],
    ),
    "an uncompared language under the floor": (
        study(
            scoring(380, 400) + scoring(116, 200, **AMHARIC) + scoring(20, 50, **YORUBA),
            THREE,
            languages=UNSUPPORTED,
        ),
        [
            "91 out of 100 overall, but 58 in Amharic.",
            "Yoruba scores lower, at 40, but is left out of the comparison.",
        ],
    ),
    "an overall score under the floor": (
        study(
            scoring(380, 400) + scoring(150, 200, **AMHARIC) + scoring(40, 200, **YORUBA),
            FRAME | {("NG", "yo"): 10_000},
            languages={"yo": language(prompt="FAILED")},
        ),
        [
            "57 out of 100 overall.",
            "Compared languages range from 75 in Amharic to 95 in German.",
            "Yoruba scores lower, at 20, but is left out of the comparison.",
        ],
    ),
    "a low language and no floor": (
        study(scoring(380, 400) + scoring(25, 50, **AMHARIC), FRAME),
        [
            "91 out of 100 overall.",
            "The evidence does not allow languages to be compared.",
            "The lowest score seen is 50, in Amharic.",
        ],
    ),
    "a low language that is too small for a score": (
        study(scoring(400, 400) + scoring(0, 10, **YORUBA), THREE, languages=UNSUPPORTED),
        ["100 out of 100 overall.", "The evidence does not allow languages to be compared."],
    ),
    "one failure in a thousand": (
        study(scoring(999, 1000)),
        ["99.9 out of 100 overall.", "German is the only language in scope."],
    ),
}


@pytest.mark.parametrize(("given", "expected"), CASES.values(), ids=CASES)
def test_the_headline_says_only_what_the_figures_support(given, expected):
    assert headline(compute_card(given)) == expected


def test_the_chart_calls_a_gap_a_gap_only_when_it_is_established():
    established = language_finding(compute_card(CASES["an established gap"][0]))
    doubtful = language_finding(compute_card(CASES["a gap that may be chance"][0]))
    assert established.startswith("Amharic trails German by 37.0 points")
    assert "may be due to chance" in doubtful


def test_countries_that_are_all_out_of_reach_are_not_called_unmeasured():
    card = compute_card(study(scoring(1, 1), statuses={"DE": "CE-1"}))
    assert country_finding(card) == "No country is eligible."
