import pytest

from panels.method.card import compute_card
from tests.panels.method.figures.made_up import language, rows, scoring, study

THREE = {("DE", "de"): 800, ("DE", "tr"): 150, ("DE", "am"): 50}


def german(observations, *arguments, **options):
    return compute_card(study(observations, *arguments, **options))["languages"]["rows"]["de"]


@pytest.mark.parametrize(
    ("observations", "status", "obstacles"),
    [
        (rows(5, "ACCESS_FAILURE"), "NOT_TESTED", ["NOT_TESTED"]),
        (rows(1, None, panel="SENTINEL"), "INSUFFICIENT", ["LOW_COVER", "TOO_FEW_PEOPLE"]),
        (rows(29) + rows(100, panel="TARGETED"), "INSUFFICIENT", ["TOO_FEW_PEOPLE"]),
        (rows(30), "EXPLORATORY", ["TOO_FEW_PEOPLE"]),
        (rows(180) + rows(21, None), "EXPLORATORY", ["TOO_MANY_UNKNOWN"]),
        (rows(180) + rows(20, None), "ESTIMATE", []),
        (rows(60) + rows(40, panel="FAIRNESS"), "ESTIMATE", []),
    ],
)
def test_status(observations, status, obstacles):
    row = german(observations)
    assert (row["status"], row["obstacles"]) == (status, obstacles)


def test_no_estimate_without_the_adjudication_gate():
    row = german(rows(200), languages={"de": language(adjudication="NOT_ASSESSED")})
    assert (row["status"], row["obstacles"]) == ("EXPLORATORY", ["ADJUDICATION_GATE"])


def test_one_small_country_does_not_cover_all_the_small_ones():
    frame = {("DE", "de"): 7000} | {(f"X{number}", "de"): 50 for number in range(60)}
    assert german(rows(100) + rows(100, country="X0"), frame)["cover"] == pytest.approx(0.71)


def test_small_country_with_many_people_does_not_outweigh_a_large_one():
    frame = {("DE", "de"): 995, ("LI", "de"): 5}
    row = german(rows(50) + rows(500, "ISSUE", country="LI"), frame)
    assert row["score"]["value"] == pytest.approx(0.995)


@pytest.mark.parametrize(
    ("gates", "support", "owners"),
    [
        ({}, "LS-5", ["PROVIDER"]),
        ({"reference": "FAILED"}, "LS-4", ["ENTITY"]),
        ({"reference": "NOT_ASSESSED"}, "LS-4", ["AUDIT"]),
        ({"reference": "FAILED", "prompt": "FAILED"}, "LS-4", ["AUDIT", "ENTITY"]),
    ],
)
def test_gates_decide_who_owns_the_fix_and_leave_the_figure(gates, support, owners):
    row = german(scoring(50, 100), languages={"de": language("LS-5", **gates)})
    assert (row["support"], row["attribution"]["owners"]) == (support, owners)
    assert row["attribution"]["to_product"] == (not gates)
    assert {gate["gate"]: gate["state"] for gate in row["attribution"]["open_gates"]} == gates
    assert row["score"]["value"] == pytest.approx(0.5)


def test_uncompared_language_under_the_floor_is_named():
    observations = scoring(190, 200) + scoring(120, 200, language="tr")
    observations += scoring(40, 200, language="am")
    card = compute_card(study(observations, THREE, languages={"am": language(prompt="FAILED")}))
    figures = card["languages"]
    assert (figures["lowest"], figures["floor"]["value"]) == ("tr", pytest.approx(0.6))
    assert figures["gap"]["established"]
    assert figures["uncompared"] == [
        {"language": "am", "reasons": ["PROMPT_GATE"], "below_floor": True}
    ]


def test_gap_within_chance_is_not_established():
    observations = scoring(80, 100) + rows(75, language="tr") + rows(25, "CRITICAL", language="tr")
    figures = compute_card(study(observations, THREE))["languages"]
    assert (figures["gap"]["low"], figures["gap"]["established"]) == (0, False)
    assert figures["critical_spread"] == {"value": 0.25, "lowest": "de", "highest": "tr"}


def test_one_compared_language_gives_no_floor_or_gap():
    figures = compute_card(study(rows(100), THREE))["languages"]
    assert figures["compared"] == ["de"]
    for key in ("floor", "gap", "lowest", "equal_language_score", "critical_spread"):
        assert figures[key] is None
