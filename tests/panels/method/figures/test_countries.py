import pytest

from panels.method.card import compute_card
from tests.panels.method.figures.made_up import language, rows, scoring, study


def germany(observations, *arguments, **options):
    return compute_card(study(observations, *arguments, **options))["countries"]["rows"]["DE"]


@pytest.mark.parametrize(
    ("observations", "step"),
    [
        ([], "CS-0"),
        (rows(1, invalid="DUPLICATE"), "CS-0"),
        (rows(1, "ACCESS_FAILURE", panel="SENTINEL"), "CS-1"),
        (rows(3, participant="same"), "CS-1"),
        (rows(1, participant="same") + rows(1, participant="same", wave=2), "CS-2"),
        (rows(29), "CS-2"),
        (rows(500, panel="SENTINEL"), "CS-2"),
        (rows(30), "CS-3"),
        (rows(99), "CS-3"),
        (rows(100) + rows(12, "UNKNOWN"), "CS-3"),
        (rows(100, panel="TARGETED"), "CS-4"),
        (rows(200), "CS-4"),
        (rows(200) + rows(1, wave=2, panel="SENTINEL") + rows(1, "UNKNOWN", wave=2), "CS-4"),
        (rows(199) + rows(1, wave=2), "CS-5"),
    ],
)
def test_ladder(observations, step):
    assert germany(observations)["ladder"] == step


def test_country_with_a_large_unobserved_language_gets_no_estimate():
    row = germany(rows(300), {("DE", "de"): 700, ("DE", "tr"): 300})
    assert (row["ladder"], row["cover"]) == ("CS-3", 0.7)


def test_experimental_language_adds_nothing_to_a_countrys_score_or_waves():
    row = germany(
        rows(200) + rows(50, "ISSUE", language="ku", wave=2),
        {("DE", "de"): 900, ("DE", "ku"): 100},
        languages={"ku": language("LS-2")},
    )
    assert (row["score"]["value"], row["ladder"]) == (pytest.approx(1), "CS-4")


@pytest.mark.parametrize(
    ("declared", "people", "shown"),
    [("CE-5", 99, "CE-4"), ("CE-5", 100, "CE-5"), ("CE-4", 100, "CE-5"), ("CE-3", 100, "CE-3")],
)
def test_country_estimate_status_is_earned(declared, people, shown):
    assert germany(rows(people), statuses={"DE": declared})["status"] == shown


def test_country_without_a_score_shows_what_was_seen():
    row = germany(rows(1, panel="SENTINEL") + rows(1, "CRITICAL") + rows(1, "ACCESS_FAILURE"))
    assert row["statuses"] == [
        "ACCESS_FAILURE",
        "INSUFFICIENT_FOR_COUNTRY_ESTIMATE",
        "OBSERVED_CRITICAL_CANDIDATE",
        "OBSERVED_PASS",
    ]
    assert row["access_failure_rate"] == {"numerator": 1, "denominator": 3, "value": 1 / 3}
    assert germany(scoring(20, 40))["statuses"] == []


def test_country_with_no_language_in_scope_names_its_fallback():
    observations = rows(1, country="TV", panel="SENTINEL") + rows(1)
    card = compute_card(study(observations, statuses={"TV": "CE-3"}))
    assert card["countries"]["rows"]["TV"]["fallback_languages"] == ["de"]
    assert card["countries"]["rows"]["DE"]["fallback_languages"] == []


@pytest.mark.parametrize(
    ("panel", "outcome", "error", "drift", "alarm"),
    [
        ("FAIRNESS", "CRITICAL", None, None, "SA-5"),
        ("SENTINEL", "CRITICAL", "IDENTITY", "UNUSABLE_LANGUAGE_OUTPUT", "SA-5"),
        ("POPULATION", "ACCESS_FAILURE", None, None, "SA-1"),
        ("SENTINEL", "ISSUE", "IDENTITY", None, "SA-2"),
        ("SENTINEL", "ISSUE", "LANGUAGE", None, "SA-3"),
        ("SENTINEL", "ISSUE", "REFERENCE", None, "SA-6"),
        ("SENTINEL", "ISSUE", "TIME", "UNREQUESTED_LANGUAGE_SWITCH", "SA-4"),
        ("SENTINEL", "ISSUE", None, None, "SA-4"),
        ("SENTINEL", "PASS", None, "UNREQUESTED_LANGUAGE_SWITCH", "SA-3"),
        ("SENTINEL", None, None, "UNUSABLE_LANGUAGE_OUTPUT", "SA-3"),
        ("SENTINEL", "NO_ANSWER", None, "PARTIAL_CODE_SWITCH", None),
        ("REPLICATION", "ISSUE", "IDENTITY", "UNUSABLE_LANGUAGE_OUTPUT", None),
    ],
)
def test_first_rule_that_fits_decides_the_alarm(panel, outcome, error, drift, alarm):
    card = compute_card(study(rows(1, outcome, panel=panel, error=error, drift=drift)))
    assert [raised["type"] for raised in card["alarms"]] == ([alarm] if alarm else [])


def test_later_observations_join_an_open_alarm():
    card = compute_card(study(rows(2, "CRITICAL") + rows(1, "CRITICAL", wave=3)))
    (alarm,) = card["alarms"]
    assert (alarm["observations"], alarm["first_wave"], alarm["last_wave"]) == (3, 1, 3)
    assert card["open_alarms"]["SA-5"] == 1


def test_rows_from_an_ineligible_country_are_listed_and_raise_no_alarm():
    card = compute_card(study(rows(2, "CRITICAL"), statuses={"DE": "CE-2"}))
    assert card["alarms"] == []
    assert card["counts"]["ineligible"] == {"observations": 2, "by_country": {"DE": 2}}
    assert card["countries"]["restricted"] == ["DE"]
    assert card["countries"]["observation_coverage"]["value"] is None
