"""How many ratings a model's labels save, and whether the interval still covers the truth.

The peer runs when GEO1000_PPI_PYTHON names the Python of an environment that has ppi-python.
"""

import json
import os
from collections.abc import Iterator
from itertools import count
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np

from benchmarks.harness import Result, Settings, run_process
from benchmarks.question_studies import GOOD_JUDGE, RARE_ERRORS, Judge, checked_scores
from panels.method.estimator import beta_interval

PEER = Path(__file__).with_name("peers") / "intervals_ppi.py"
ANSWERS, CHECKS, TRIALS = 2_400, 300, 500
RATED_TWICE = 0.2  # of the checks, in the default plan
FEWER_RATINGS, MOST_WIDTH, COVERAGE = 4, 1.15, 0.95


class Intervals(NamedTuple):
    coverage: float
    width: float

    @classmethod
    def of(cls, ends: list[list[float]], truth: float) -> Self:
        low, high = np.array(ends).T
        return cls(float(np.mean((low <= truth) & (truth <= high))), float(np.mean(high - low)))

    def __str__(self) -> str:
        return f"covers {self.coverage:.1%}, {100 * self.width:.1f} points wide"


def run(settings: Settings) -> Iterator[Result]:
    ours, theirs = _intervals(settings, GOOD_JUDGE, CHECKS)
    yield _ratings(ours.width)
    wider = ours.width / theirs.width if theirs else None
    yield Result(
        f"Interval from {CHECKS} checks of {ANSWERS:,} answers",
        str(ours),
        "ppi_py",
        str(theirs or "not run"),
        f"{wider:.3g}× the width" if wider else "",
        f"covers {COVERAGE:.0%}, ≤ {MOST_WIDTH}× the width",
        ours.coverage >= COVERAGE and wider <= MOST_WIDTH if wider else None,
    )
    for checks in (40, 100):
        ours, theirs = _intervals(settings, RARE_ERRORS, checks)
        work, met = f"Interval from {checks} checks, with rare errors", ours.coverage >= COVERAGE
        yield Result(
            work, str(ours), "ppi_py", str(theirs or "not run"), "", f"covers {COVERAGE:.0%}", met
        )


def _ratings(width: float) -> Result:
    """Against as many answers, each rated twice, as give an interval no wider."""
    answers = next(n for n in count(1) if np.ptp(beta_interval(GOOD_JUDGE.rate, n)) <= width)
    ours, theirs = round(CHECKS * (1 + RATED_TWICE)), 2 * answers
    return Result(
        f"Ratings for an interval {100 * width:.1f} points wide",
        f"{ours:,} ratings",
        "every answer rated twice",
        f"{theirs:,} ratings",
        f"{theirs / ours:.3g}× fewer",
        f"{FEWER_RATINGS}× fewer",
        theirs >= FEWER_RATINGS * ours,
    )


def _intervals(settings: Settings, judge: Judge, checks: int) -> tuple[Intervals, Intervals | None]:
    """Both sides get the same answers and labels, and each makes its own draw."""
    random = np.random.default_rng(checks)
    passed = random.random((settings.scaled(TRIALS), ANSWERS)) < judge.rate
    labels = judge.labels(passed, random)
    scores = checked_scores(passed, labels, checks)
    if not all(scores):
        raise SystemExit(f"{checks} checks did not always give a score")
    ours = Intervals.of([[one["low"], one["high"]] for one in scores if one], judge.rate)
    if not (settings.peers and (python := os.environ.get("GEO1000_PPI_PYTHON"))):
        return ours, None
    np.savez(file := settings.folder / "labels.npz", passed=passed, labels=labels)
    ends = json.loads(run_process([python, PEER, file, str(checks)]).output)
    return ours, Intervals.of(ends, judge.rate)
