import pytest
from hypothesis import given
from hypothesis import strategies as st

from panels.judging.verdicts import JUDGED_OUTCOMES, Mark, Plan, Stage, last_word
from panels.method.vocabulary import Drift

DOUBLE, SINGLE = Plan("double", 1, 0.2), Plan("single", 1, 0.2)


def marks(outcomes):
    """An outcome in lower case is half of a consensus."""
    return [
        Mark(word.upper(), "", Drift.MATCHED, Stage.CONSENSUS if word.islower() else Stage.FIRST)
        for word in outcomes.split()
    ]


@pytest.mark.parametrize(
    ("plan", "outcomes", "expected"),
    [
        (DOUBLE, "", None),
        (DOUBLE, "PASS", None),
        (DOUBLE, "PASS PASS", "PASS"),
        (DOUBLE, "PASS ISSUE", None),
        (DOUBLE, "PASS ISSUE ISSUE", "ISSUE"),
        (DOUBLE, "PASS ISSUE CRITICAL", "UNKNOWN"),
        (DOUBLE, "PASS PASS ISSUE ISSUE", "UNKNOWN"),
        (DOUBLE, "PASS ISSUE issue", None),
        (DOUBLE, "PASS PASS issue", None),
        (DOUBLE, "PASS ISSUE issue pass", None),
        (DOUBLE, "PASS ISSUE critical critical", "CRITICAL"),
        (DOUBLE, "PASS ISSUE issue PASS", "PASS"),
        (SINGLE, "CRITICAL", "CRITICAL"),
    ],
)
def test_a_verdict_needs_complete_ratings(plan, outcomes, expected):
    verdict = plan.verdict("A1", marks(outcomes))
    assert (verdict and verdict.outcome) == expected


def test_the_sampled_plan_doubles_a_seeded_share_and_every_critical():
    def doubled(seed, outcome):
        plan = Plan("sampled", seed, 0.2)
        return {n for n in range(5000) if plan.verdict(str(n), marks(outcome)) is None}

    assert 900 < len(doubled(7, "PASS")) < 1100
    assert doubled(7, "PASS") == doubled(7, "ISSUE") != doubled(8, "PASS")
    assert len(doubled(7, "CRITICAL")) == 5000


def test_error_and_drift_come_from_the_judges_who_carried_the_outcome():
    ratings = [
        Mark("CRITICAL", "IDENTITY", Drift.MATCHED),
        Mark("ISSUE", "FACT", Drift.UNREQUESTED),
        Mark("ISSUE", "TIME", Drift.UNKNOWN),
    ]
    assert DOUBLE.verdict("A1", ratings) == ("ISSUE", "FACT", Drift.UNREQUESTED, "")


def test_drift_on_which_two_judges_differ_is_unknown():
    ratings = [Mark("PASS", "", Drift.MATCHED), Mark("PASS", "", Drift.PARTIAL)]
    assert DOUBLE.verdict("A1", ratings).drift == Drift.UNKNOWN


allowed = st.builds(
    Mark,
    st.sampled_from(JUDGED_OUTCOMES),
    st.just(""),
    st.sampled_from(Drift),
    levels=st.just(""),
    failed=st.just(""),
).filter(lambda mark: (mark.outcome, mark.drift) != ("PASS", Drift.UNUSABLE))


@given(st.lists(allowed, max_size=5))
def test_a_last_word_is_unknown_or_what_most_judges_said(ratings):
    verdict = last_word(ratings)
    behind = sum(mark.outcome == verdict.outcome for mark in ratings)
    assert verdict.outcome == "UNKNOWN" or 2 * behind > len(ratings)
    assert (verdict.outcome, verdict.drift) != ("PASS", Drift.UNUSABLE)
