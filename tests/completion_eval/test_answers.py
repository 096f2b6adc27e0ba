import random
from itertools import accumulate, permutations
from statistics import mean

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import binomtest

from completion_eval.answers import Rule, read_answers, report
from panels.tables.source import Source

RULE = ("--min-coverage", "0.7", "--max-wrong", "1")
SIMPLEQA = ("--column", "outcome=grade", "--number-rows")
SIMPLEQA += ("--value", "A=correct", "--value", "B=wrong", "--value", "C=not attempted")


def counts(setting):
    return setting["correct"], setting["wrong"], setting["unanswered"]


def test_only_the_setting_that_meets_both_limits_is_accepted(figures, three_settings):
    settings = figures("answers", three_settings, *RULE)["settings"]
    assert {name: (counts(s), s["accepted"]) for name, s in settings.items()} == {
        "A": ((15, 3, 2), False),
        "B": ((10, 0, 10), False),
        "C": ((14, 1, 5), True),
    }
    assert settings["A"]["conditions"]["max_wrong"] == {"limit": 1, "actual": 3, "met": False}
    assert settings["B"]["conditions"]["min_coverage"]["met"] is False
    assert settings["B"]["sentence"].startswith("B answered 10 of 20 (50%) and was right on 10")
    exact = binomtest(14, 15).proportion_ci()
    assert settings["C"]["conditional_accuracy"] == pytest.approx(
        {"numerator": 14, "denominator": 15, "value": 14 / 15, "low": exact.low, "high": exact.high}
    )


def test_withdrawing_a_wrong_answer_leaves_coverage_exactly_at_the_limit(figures, three_settings):
    three_settings.write_text(three_settings.read_text().replace("C,Q15,wrong", "C,Q15,abstained"))
    c = figures("answers", three_settings, "--min-coverage", "70%", "--max-wrong", 1)["settings"][
        "C"
    ]
    assert (counts(c), c["coverage"]["value"], c["accepted"]) == ((14, 0, 6), 0.7, True)
    assert c["correct_completion"]["numerator"] == 14


def test_no_answers_give_no_accuracy_and_no_rule_gives_no_verdict(geo1000_eval, figures, write):
    file = write("silent.v2.csv", "question,outcome", "1,unanswered", "2,Not attempted")
    silent = figures("answers", file)["settings"]["silent.v2"]
    assert silent["conditional_accuracy"]["value"] is None
    assert (silent["coverage"]["value"], silent["accepted"]) == (0, None)
    assert "not computable: no answers" in geo1000_eval("answers", file).output


@pytest.mark.parametrize(
    ("lines", "verdict"),
    [
        (["question,outcome", "1,critical", "2,wrong"], False),
        (["question,outcome,critical", "1,wrong,yes", "2,wrong,"], False),
        (["question,outcome,critical", "1,wrong,no", "2,wrong,"], True),
        (["question,outcome", "1,wrong", "2,correct"], None),
        (["question,outcome", "1,correct"], True),
    ],
)
def test_a_limit_on_critical_answers_passes_only_on_evidence(figures, write, lines, verdict):
    result = figures("answers", write("a.csv", *lines), "--max-critical", 0)
    assert result["settings"]["a"]["accepted"] is verdict


def test_refusals_and_who_finished_stay_out_of_correctness(geo1000_eval, figures, write):
    file = write(
        "a.csv",
        "question,outcome,should_refuse,completed_by",
        "1,correct,no,assistant",
        "2,unanswered,,Person",
        "3,wrong,,",
        "4,refused,yes,",
        "5,wrong,yes,",
    )
    a = figures("answers", file)["settings"]["a"]
    assert counts(a) == (1, 1, 1)
    assert (a["rightly_refused"]["numerator"], a["rightly_refused"]["denominator"]) == (1, 2)
    assert a["completed_by"] == {"assistant": 1, "person": 1, "nobody": 0, "not_recorded": 1}
    assert "Who finished the work" in geo1000_eval("answers", file).output


def test_the_best_threshold_completes_the_most_within_the_rule(figures, three_settings):
    settings = figures("answers", three_settings, *RULE)["settings"]
    best = settings["A"]["risk_coverage"]["best"]
    assert (best["threshold"], best["answered"], best["wrong"]) == (0.625, 15, 0)
    assert settings["B"]["risk_coverage"]["best"] is None


@pytest.mark.parametrize(
    "rule", [Rule(0.5, 150), Rule(0.9, 150), Rule(min_coverage=0.2), Rule(max_critical=7), Rule()]
)
def test_a_long_curve_is_thinned_but_its_best_threshold_is_sought_among_all(rule):
    wrong = [random.Random(n).random() < (n / 1000) ** 2 * 1.3 for n in range(1000)]
    lines = [f"{n},{'wrong' if w else 'correct'},{-n}" for n, w in enumerate(wrong)]
    content = "\n".join(["question,outcome,confidence", *lines]).encode()
    figures = report(read_answers(Source.upload("a", content)), rule)
    curve = figures["settings"]["a"]["risk_coverage"]
    points = enumerate(accumulate(wrong), 1)
    meeting = [(n, bad) for n, bad in points if rule.accepts(n / 1000, bad, None)]
    best = max(meeting, key=lambda point: point[0] - point[1], default=None)
    assert (curve["best"] and (curve["best"]["answered"], curve["best"]["wrong"])) == best
    assert (curve["thresholds"], len(curve["points"])) == (1000, 300)
    assert "answered 1,000 of 1,000" in figures["settings"]["a"]["sentence"]


@settings(max_examples=25)
@given(st.lists(st.tuples(st.integers(0, 2), st.booleans()), min_size=1, max_size=5))
def test_the_area_is_the_mean_over_every_order_of_tied_answers(answers):
    lines = [f"{n},{'wrong' if w else 'correct'},{c}" for n, (c, w) in enumerate(answers)]
    content = "\n".join(["question,outcome,confidence", "x,unanswered,", *lines]).encode()
    curve = report(read_answers(Source.upload("a", content)))["settings"]["a"]["risk_coverage"]
    orders = (sorted(order, key=lambda answer: -answer[0]) for order in permutations(answers))
    risks = [mean(w for _, w in order[: n + 1]) for order in orders for n in range(len(order))]
    assert curve["area"] == pytest.approx(mean(risks))
    assert len(curve["points"]) == len({confidence for confidence, _ in answers})
    assert curve["points"][-1]["coverage"] == pytest.approx(len(answers) / (len(answers) + 1))


def test_settings_are_paired_by_question_and_not_by_order(figures, write):
    old = write("old.csv", "id,outcome", "1,correct", "2,wrong", "3,unanswered")
    new = write("new.csv", "id,outcome", "3,correct", "2,wrong", "1,correct")
    (pair,) = figures("answers", new, old, "--baseline", "old")["comparisons"]
    change = pair["differences"]["correct_completion"]
    assert (pair["first"], change["higher"], change["lower"]) == ("old", 1, 0)
    assert (change["value"], change["established"]) == (pytest.approx(1 / 3), False)


def test_breakdowns_join_spellings_and_keep_rows_without_a_group(figures, geo1000_eval, write):
    file = write(
        "a.csv",
        "question;outcome;language;country",
        "1;correct;tr;Türkiye",
        "1;wrong;English;TUR",
        "2;unanswered;Turkish;",
    )
    by = figures("answers", file)["settings"]["a"]["by"]
    assert {tag: counts(g) for tag, g in by["language"].items()} == {
        "en": (0, 1, 0),
        "tr": (1, 0, 1),
    }
    assert {code: counts(g) for code, g in by["country"].items()} == {
        "": (0, 0, 1),
        "TR": (1, 1, 0),
    }
    assert "Turkish" in geo1000_eval("answers", file).output


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        (["question,outcome", "1,corect"], "row 2, column outcome, value 'corect'"),
        (["question,outcome", "1,wrong", "1,wrong"], "row 3, column question, value '1'"),
        (["question,outcome", ",wrong"], "row 2, column question: This cell is empty"),
        (["question,outcome"], "no rows"),
        (["text,outcome", "x,wrong"], "--number-rows"),
        (
            ["setting,question,outcome", "A,1,wrong", "A,2,wrong", "B,1,wrong"],
            "'2': This question is missing from 'B'",
        ),
        (["question,outcome,confidence", "1,wrong,0.5", "2,correct,"], "row 3, column confidence"),
        (["question,outcome,critical", "1,correct,yes"], "Only a wrong answer"),
        (["question,outcome,should_refuse", "1,correct,yes"], "Write refused"),
        (["setting,id,outcome,should_refuse", "A,1,wrong,yes", "B,1,wrong,no"], "disagree"),
        (["setting,id,outcome", *(f"{n},1,wrong" for n in range(101))], "more than 100 settings"),
    ],
)
def test_a_fault_is_named_with_its_row(refusal, write, lines, message):
    assert message in refusal("answers", write("a.csv", *lines))


def test_mistaken_options_are_refused(refusal, three_settings):
    assert "0.7 or 70%" in refusal("answers", three_settings, "--min-coverage", 70)
    assert "'Z' is not one of" in refusal("answers", three_settings, "--baseline", "Z")
    assert "'grade' is not one of" in refusal("answers", three_settings, "--column", "grade=x")
    assert "Another file has a setting" in refusal("answers", three_settings, three_settings)


def test_names_from_a_file_cannot_act_on_the_terminal(geo1000_eval, write):
    output = geo1000_eval(
        "answers", write("a.csv", "setting,id,outcome", "[red]\x1b[2J,1,wrong")
    ).output
    assert "[red]\\x1b[2J" in output
    assert "\x1b" not in output


def test_simpleqa_as_downloaded(figures, shared):
    files = sorted((shared / "data/simpleqa").glob("*.gz"))
    by_text = figures("answers", *files, *SIMPLEQA, "--column", "question=problem")
    assert {name: counts(setting) for name, setting in by_text["settings"].items()} == {
        "gpt-4o-2024-11-20": (1345, 2904, 77),
        "claude-3-5-haiku-20241022": (338, 2575, 1413),
    }
    assert by_text["comparisons"][0]["differences"]["coverage"]["established"]
    # The two files list their questions in different orders.
    by_number = figures("answers", *files, *SIMPLEQA)
    assert (by_number["comparisons"], by_number["cautions"]) == ([], {"numbered": 2 * 4326})
