import csv
import json

import pytest

from geo1000.results.recompute import recompute
from languages.findings.reading import findings_of
from panels.core.errors import Refused
from panels.judging.queue import next_item, waiting_count
from panels.judging.ratings import rate
from panels.judging.reports import progress_by_language, study_ratings
from panels.judging.settling import close_judging
from panels.method.digests import digest
from tests.factories import make_frozen
from tests.panels.fieldwork.helpers import observe
from tests.panels.judging.helpers import assessment, judge, make_judge, rate_as
from tests.panels.observations.helpers import (
    MATCHED,
    exported,
    imported,
    rating,
    refusal,
    row,
    send,
)

RATINGS = "import-ratings"


def outcomes(audit):
    return dict(audit.observations.values_list("code", "outcome"))


def test_ratings_give_verdicts_by_the_plan_and_judges_finish_the_rest(frozen):
    imported(frozen, [row(code) for code in "abc"])
    rows = [
        rating("a", "one", note="Fine"),
        rating("a", "two"),
        rating("b", "one"),
        rating("b", "two", "ISSUE", error="FACT"),
        rating("c", "one"),
    ]
    summary = send(frozen, rows, RATINGS, preview=True).data["summary"]
    assert "get their verdict: 1. Answers that still need a judge: 2." in summary
    assert imported(frozen, rows, RATINGS) == (5, 0)
    assert imported(frozen, rows, RATINGS) == (0, 5)
    assert outcomes(frozen) == {"a": "PASS", "b": "", "c": ""}
    assert frozen.ledger.entries.get(kind="ratings.imported").details["verdicts"] == 1
    noted = frozen.ratings.get(text__note="Fine", imported=True)
    assert noted.digest == digest({"claim": "", "note": "Fine", "reason": ""}, noted.text.salt)

    third = make_judge(frozen)
    assert waiting_count(third) == 2
    rate_as(third, frozen.observations.get(code="b"), "ISSUE")
    imported(frozen, [rating("c", "two")], RATINGS)
    assert outcomes(frozen) == {"a": "PASS", "b": "ISSUE", "c": "PASS"}


def test_ratings_never_change_a_verdict(frozen):
    imported(frozen, [row(outcome="CRITICAL", error="FACT", drift=MATCHED)])
    rows = [rating(judge="one"), rating(judge="two")]
    assert "point to another: 1." in send(frozen, rows, RATINGS, preview=True).data["summary"]
    imported(frozen, rows, RATINGS)
    assert outcomes(frozen) == {"a": "CRITICAL"}


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        ({"observation": "missing"}, "No observation"),
        ({"observation": "failed"}, "is not rated"),
        ({"outcome": "ACCESS_FAILURE"}, "is not rated"),
        ({"outcome": "great"}, "Use one of"),
        ({"observation": "a", "judge": "new"}, "already in row"),
        ({"observation": "a", "outcome": "ISSUE"}, "other content"),
        ({"drift": ""}, "CH07-N25"),
        ({"drift": "UNUSABLE_LANGUAGE_OUTPUT"}, "cannot pass"),
        ({"stage": "consensus", "reason": "We talked."}, "independent ratings"),
        ({"note": "a\0b"}, "null character"),
        ({"note": "x" * 2001}, "longer than 2,000"),
    ],
)
def test_one_bad_rating_stores_nothing(frozen, cells, message):
    imported(frozen, [row("a"), row("b"), row("failed", outcome="ACCESS_FAILURE")])
    imported(frozen, [rating()], RATINGS)
    assert message in refusal(frozen, [rating(judge="new"), rating("b") | cells], RATINGS)


def test_an_import_cannot_outvote_the_audits_own_judges(frozen):
    seen = observe(frozen)
    rate_as(make_judge(frozen), seen, "CRITICAL")
    assert "own judges" in refusal(frozen, [rating(seen.code, name) for name in "xy"], RATINGS)


@pytest.mark.parametrize("extension", ["csv", "xlsx", "json"])
def test_exported_ratings_can_be_imported_again(frozen, lead, extension):
    judge(observe(frozen), "ISSUE", other_errors=["TIME", "SCOPE"], claim="=wrong", note="- so")
    content = exported(frozen, extension, "export-ratings")
    assert imported(frozen, content, RATINGS) == (0, 2)
    copy = make_frozen(lead, name="Copy")
    imported(copy, [row(frozen.observations.get().code)], id_prefix="x")
    for expected in [(2, 0), (0, 2)]:
        assert imported(copy, content, RATINGS, id_prefix="x") == expected
    first = json.loads(exported(copy, what="export-ratings"))[0]
    assert (first["claim"], first["other_errors"]) == ("=wrong", "SCOPE, TIME")
    assert first["judge"].startswith("imported-judge-")
    assert list(outcomes(copy).values()) == ["ISSUE"]


def test_truthfulqas_double_ratings_give_the_published_kappas(shared, lead):
    published = {"en": 0.7400, "es": 0.7453, "ca": 0.7961, "eu": 0.6377, "gl": 0.9190}
    audit = make_frozen(lead, cells={("ES", tag): 1_000 for tag in published})
    with (shared / "data/truthfulqa/answers.csv").open(encoding="utf-8", newline="") as file:
        answers = [
            answer | {"id": str(number), "country": "Spain"}
            for number, answer in enumerate(csv.DictReader(file))
        ]
    assert imported(audit, answers, mapping={"outcome": None}) == (2_000, 0)
    for column, count in [("truthful_r1", 1_999), ("truthful_r2", 250)]:
        assert imported(
            audit,
            [answer | {"judge": column} for answer in answers if answer[column]],
            RATINGS,
            mapping={"observation": "id", "outcome": column, "error": column},
            values={"outcome": {"yes": "PASS", "no": "ISSUE"}, "error": {"yes": "", "no": "FACT"}},
            without_drift=True,
        ) == (count, 0)
    progress = progress_by_language(audit, lead, recompute(audit))
    assert {each.language: round(each.agreement["kappa"], 4) for each in progress} == published

    for tag in published:
        close_judging(audit, tag, "The source has no third judge.", actor=lead)
    on_card = recompute(audit).card["languages"]["rows"]
    assert {tag: round(on_card[tag]["agreement"]["kappa"], 4) for tag in published} == published


def test_an_imported_rating_cites_a_fact_by_its_statement(frozen):
    fact = frozen.referencefact_set.get()
    imported(frozen, [row()])
    unknown = rating(outcome="ISSUE", fact="It is a law firm.")
    assert "No current fact" in refusal(frozen, [unknown], RATINGS)
    assert "contradicts no fact" in refusal(frozen, [rating(fact=fact.statement)], RATINGS)
    rows = [rating("a", name, "ISSUE", error="FACT", fact=fact.statement.upper()) for name in "xy"]
    assert imported(frozen, rows, RATINGS) == (2, 0)
    assert imported(frozen, rows, RATINGS) == (0, 2)
    recompute(frozen)
    assert [finding.fact for finding in findings_of(frozen)] == [fact]


@pytest.mark.parametrize("other", ["ayse", "AYŞE", "Ａｙｓｅ"])
def test_two_spellings_of_a_name_are_one_judge(frozen, other):
    imported(frozen, [row("a"), row("b")])
    assert "already in row" in refusal(frozen, [rating(judge="Ayse"), rating(judge=other)], RATINGS)
    imported(frozen, [rating(judge="Ayse")], RATINGS)
    assert imported(frozen, [rating(judge=other), rating("b", other)], RATINGS) == (1, 1)
    assert "other content" in refusal(frozen, [rating("a", other, "NO_ANSWER")], RATINGS)
    assert outcomes(frozen) == {"a": "", "b": ""}
    assert study_ratings(frozen)["judge"].n_unique() == 1


@pytest.mark.parametrize("name", ["AYŞE", "ayse@example.org"])
def test_a_judge_of_the_team_does_not_rate_again_what_was_imported_as_theirs(frozen, lead, name):
    imported(frozen, [row()])
    imported(frozen, [rating(judge=name)], RATINGS)
    ayse = make_judge(frozen, "ayse")
    assert (waiting_count(ayse), next_item(actor=ayse)) == (0, None)
    assert study_ratings(frozen)["judge"].to_list() == [f"judge-{ayse.pk}"]
    assert close_judging(frozen, "en", "Nobody else reads it.", actor=lead).answers == 1


def test_an_answer_that_a_judge_has_open_is_not_rated_twice_by_an_import(frozen):
    imported(frozen, [row()])
    ayse = make_judge(frozen, "ayse")
    item = next_item(actor=ayse)
    imported(frozen, [rating(judge="Ayse")], RATINGS)
    with pytest.raises(Refused, match="no longer needs"):
        rate(item.pk, assessment(), actor=ayse)


def test_a_judge_of_the_team_is_as_unfit_in_a_file_as_in_the_queue(frozen):
    seen = observe(frozen, language="en")
    make_judge(frozen, "tied", has_conflict=True, interests="Shares")
    make_judge(frozen, "turkish", ["tr"])
    recorder = make_judge(frozen, seen.recorded_by.email.partition("@")[0])
    for name, cause in [
        ("Tied", "no conflict"),
        ("turkish", "proficient"),
        (recorder.name, "recorded"),
    ]:
        assert cause in refusal(frozen, [rating(seen.code, name)], RATINGS)


def test_a_consensus_is_applied_or_refused(frozen):
    def half(name, outcome="NO_ANSWER", code="a"):
        return rating(code, name, outcome, stage="consensus", reason="We talked.")

    imported(frozen, [row("a"), row("b", outcome="PASS", drift=MATCHED)])
    split = [rating(code, *said) for code in "ab" for said in [("one",), ("two", "NO_ANSWER")]]
    imported(frozen, split, RATINGS)
    for rows, cause in [
        ([half("one")], "two rows"),
        ([half("one"), half("two", "PASS")], "same outcome"),
        ([half("one"), half("panel")], "independent ratings"),
        ([half("one", code="b"), half("two", code="b")], "another verdict"),
    ]:
        assert cause in refusal(frozen, rows, RATINGS)
    imported(frozen, [half("one"), half("two")], RATINGS)
    assert outcomes(frozen) == {"a": "NO_ANSWER", "b": "PASS"}
    assert recompute(frozen).card["record"]["conduct"]["settled_by_consensus"] == 1
