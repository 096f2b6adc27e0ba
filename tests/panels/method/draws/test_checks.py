from dataclasses import replace

import polars as pl
import pytest

from benchmarks.question_studies import monitor
from panels.method.card import compute_card
from panels.method.check_planner import plan_checks
from panels.method.draws.checks import check_chances, draw_checks, is_drawn
from panels.method.study import OBSERVATIONS_2
from tests.panels.method.figures import made_up
from tests.panels.method.questions.made_up import answers, question_study


def labelled(count, label="PASS", **columns):
    return answers(count, None, model_outcome=label, **columns)


def chances_of(groups, budget, weights=None, languages=None):
    """For each group of rows, the chances that its rows get."""
    study = question_study([row for rows in groups for row in rows], languages)
    found = dict(check_chances(study, 1, budget, weights).select("id", "check_chance").iter_rows())
    return [{found.get(row["id"]) for row in rows} for rows in groups]


def test_products_share_equally_entities_by_weight_and_a_failure_has_twice_the_chance():
    groups = [labelled(60), labelled(20, "ISSUE"), labelled(100, entity="F")]
    groups.append(labelled(400, product="B"))
    assert chances_of(groups, 80, {"E": 3}) == [{0.3}, {0.6}, {0.1}, {0.1}]


def test_what_a_share_cannot_use_goes_to_the_others():
    groups = [labelled(10, product="B"), labelled(100), labelled(20, "NO_ANSWER")]
    assert chances_of(groups, 110) == [{1}, {0.8}, {1}]
    assert chances_of(groups, 1000) == [{1}] * 3


def test_certain_checks_lie_outside_the_budget():
    certain = labelled(1, "CRITICAL") + labelled(1, None) + labelled(1, "UNKNOWN")
    certain += answers(1, "ACCESS_FAILURE", model_outcome="PASS")
    unseen = labelled(1, invalid="DUPLICATE") + labelled(1, language="sw") + labelled(1, wave=2)
    unseen += answers(1, None, missing=True)
    languages = {"en": made_up.language(), "sw": replace(made_up.language(), judged=False)}
    groups = [certain, labelled(1, "CRITICAL"), labelled(98), unseen]
    assert chances_of(groups, 10, languages=languages) == [{1}, {0.2}, {0.1}, {None}]


def test_a_population_audit_checks_every_critical_and_every_sentinel():
    def rows(count, label, **columns):
        return made_up.rows(count, None, model_outcome=label, **columns)

    given = rows(3, "CRITICAL") + rows(4, "PASS", panel="SENTINEL") + rows(400, "PASS")
    schema = {name: kind for name, kind in OBSERVATIONS_2.items() if "check" not in name}
    study = replace(made_up.study([], method_version=2), observations=pl.DataFrame(given, schema))
    assert sorted(check_chances(study, 1, 40)["check_chance"]) == [0.1] * 400 + [1] * 7
    few, enough = plan_checks(study, 1, 20), plan_checks(study, 1, 40)
    assert (few.overall.scores, enough.overall.scores) == (0, 1)
    assert (enough.checks, enough.certain) == (pytest.approx(47), 7)


def test_the_draw_follows_the_secret_and_a_larger_chance_keeps_it():
    def drawn(secret, chance):
        return {number for number in range(4000) if is_drawn(secret, number, chance)}

    assert len(drawn("one", 0.25)) == pytest.approx(1000, abs=80)
    assert len(drawn("one", 0.25) & drawn("two", 0.25)) == pytest.approx(250, abs=50)
    assert drawn("one", 0.25) < drawn("one", 0.5) < drawn("one", 1) == set(range(4000))
    assert sorted(drawn("one", 0.001)) == [436, 1013]  # a sealed draw must never change


def test_a_plan_foretells_the_scores_that_a_budget_buys():
    judged = monitor(4 * 2160 * 10, assisted=False)
    rows = judged.observations.filter(wave=1).with_columns(model_outcome="outcome")
    study = replace(judged, observations=rows)
    plan = plan_checks(study, 1, 1500)
    drawn = draw_checks(check_chances(study, 1, 1500), "secret").drop("certain")
    card = compute_card(replace(study, observations=rows.join(drawn, on="id")))
    scores = [one["score"] for entity in card["waves"]["1"].values() for one in entity.values()]
    assert (plan.overall.scores, plan.languages.scores, plan.languages.out_of) == (15, 0, 180)
    widths = sorted(score["high"] - score["low"] for score in scores)
    assert widths[7] <= plan.overall.width <= 1.6 * widths[7]


@pytest.mark.parametrize("budget", [0, -1, float("nan"), float("inf")])
def test_a_budget_must_be_above_nothing(budget):
    with pytest.raises(ValueError, match="above 0"):
        check_chances(question_study([]), 1, budget)
