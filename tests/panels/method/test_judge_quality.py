import numpy as np
import polars as pl
import pytest
from scipy.stats import binomtest

from panels.method.judge_quality import Flag, gold_spacing, pace, tallies

OUTCOMES = np.array(["PASS", "ISSUE", "CRITICAL", "NO_ANSWER", "UNKNOWN"])
TRUE_MIX = [0.7, 0.2, 0.06, 0.04, 0]
JUDGES, ITEMS = 1000, 40


def careful(random, right):
    """A slip turns a pass into an Issue, and anything else into a pass: the costliest kind."""
    return np.where(random.random(right.shape) < 0.1, right == 0, right)


KINDS = {
    "careful": careful,
    "passes all": lambda random, right: np.zeros_like(right),
    "any outcome": lambda random, right: random.integers(5, size=right.shape),
    "tosses a coin": lambda random, right: random.integers(2, size=right.shape),
}


def simulated(kind, *, with_peers=True):
    """Each judge's first items. A careful peer rates the real ones, and a third settles them."""
    random, shape = np.random.default_rng(18), (JUDGES, ITEMS)
    judge, turn = np.indices(shape)
    run, within = np.divmod(turn, gold_spacing(0))
    is_gold = within == random.integers(gold_spacing(0), size=shape)[judge, run]
    errors = random.choice([1, 1, 1, 2, 3], shape)
    truth = np.where(is_gold, errors * (1 - run % 2), random.choice(5, shape, p=TRUE_MIX))
    own, peer, third = KINDS[kind](random, truth), careful(random, truth), careful(random, truth)
    verdict = np.where((own == peer) | (own == third), own, np.where(peer == third, peer, 4))
    columns = {"judge": judge, "turn": turn, "gold": is_gold, "answer": judge * ITEMS + turn}
    columns |= {"outcome": OUTCOMES[own], "peer": OUTCOMES[peer]}
    columns |= {"right": OUTCOMES[np.where(is_gold, truth, verdict)]}
    rows = pl.DataFrame({name: cells.ravel() for name, cells in columns.items()})
    rows = rows.with_columns(answer=pl.when(~pl.col("gold")).then("answer"), stands=True)
    peers = rows.filter(~pl.col("gold")).with_columns(judge=pl.lit(-1, pl.Int64), outcome="peer")
    return pl.concat([rows, peers]) if with_peers else rows


def flagged(rows, looks=(ITEMS,)):
    """The share of judges who have a flag at any of these looks."""
    ever = {
        judge
        for look in looks
        for (judge,), tally in tallies(rows.filter(pl.col("turn") < look), ["judge"]).items()
        if judge >= 0 and tally.flags
    }
    return len(ever) / JUDGES


@pytest.mark.parametrize(
    ("kind", "least"), [("passes all", 1), ("any outcome", 1), ("tosses a coin", 0.97)]
)
def test_a_careless_judge_is_flagged_within_40_items(kind, least):
    assert flagged(simulated(kind)) >= least


def test_gold_alone_catches_a_judge_who_passes_everything():
    assert flagged(simulated("passes all", with_peers=False)) == 1


@pytest.mark.parametrize("with_peers", [True, False])
def test_at_most_1_in_20_careful_judges_is_flagged_however_often_the_lead_looks(with_peers):
    assert flagged(simulated("careful", with_peers=with_peers), range(1, ITEMS + 1)) <= 0.05


def test_a_tally_compares_a_judge_with_the_peers_whose_ratings_stand():
    rows = [
        *[("a", 1, "PASS", "ISSUE", True), ("b", 1, "ISSUE", "ISSUE", True)],
        *[("c", 1, "PASS", "ISSUE", False), ("a", 2, "PASS", "PASS", True)],
        *[("b", 2, "PASS", "PASS", True), ("a", 3, "PASS", "PASS", True)],
        *[("a", None, "PASS", "CRITICAL", True)] * 3,
        ("b", None, "PASS", "PASS", True),
    ]
    frame = pl.DataFrame(rows, ["judge", "answer", "outcome", "right", "stands"], orient="row")
    a, b, c = (tally for _judge, tally in sorted(tallies(frame, ["judge"]).items()))
    assert (a.gold, a.gold_right, a.compared, a.agreed, a.passed, a.peers_passed) == (
        3,
        0,
        2,
        1,
        2,
        1,
    )
    assert (b.agreed, b.peers_passed, c.agreed, c.compared) == (1, 2, 0.5, 1)
    assert (Flag.PASSES_ERRORS in a.flags, b.flags) == (True, [])
    exact = binomtest(1, 2).proportion_ci()
    assert (a.agreement["low"], a.agreement["high"]) == pytest.approx(exact)


def test_a_pace_has_the_textbook_interval_of_a_median():
    assert pace(range(1, 21)) == {"value": 10.5, "low": 6, "high": 15}
    assert [pace(range(size)) is None for size in (0, 1, 5, 6)] == [True, True, True, False]
