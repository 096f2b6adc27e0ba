"""The intervals to expect from a question design, before anything is asked.

A plan is for one product and entity in one wave, at a score of one half. It supposes that every
answer arrives and can be scored, and that none comes from a cache.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from panels.method.check_planner import MISTAKES
from panels.method.estimator import beta_interval
from panels.method.planner import ALIKE
from panels.method.questions.estimates import FEWEST_QUESTIONS
from panels.method.ratios import reaches
from panels.method.second_estimator import expected_width
from panels.method.study import Thresholds

FAILING_LABELS = 0.25  # the share of labels that a plan supposes not to be PASS


class Asked(NamedTuple):
    """In one judged language. `checks` is None where people judge every answer."""

    questions: int
    repeats: int
    checks: float | None = None


@dataclass(frozen=True)
class Outlook:
    """The widths are None where no score is expected.

    `interval_width` is the widest. `likely_width` supposes that some questions are harder than
    others, which makes the repeats of one question alike.
    """

    answers: int
    size: float
    interval_width: float | None
    likely_width: float | None


@dataclass(frozen=True)
class QuestionPlan:
    product: Outlook
    languages: dict[str, Outlook]
    across_questions_width: float | None


def plan_questions(asked: Mapping[str, Asked], thresholds: Thresholds) -> QuestionPlan:
    product = _outlook(list(asked.values()), thresholds)
    questions = max((one.questions for one in asked.values()), default=0)
    across = None
    if product.interval_width and questions >= FEWEST_QUESTIONS:
        low, high = beta_interval(0.5, questions)
        across = max(high - low, product.interval_width)
    languages = {tag: _outlook([one], thresholds) for tag, one in asked.items()}
    return QuestionPlan(product, languages, across)


def _outlook(languages: Sequence[Asked], thresholds: Thresholds) -> Outlook:
    languages = [one for one in languages if one.questions]
    answers = sum(one.questions * one.repeats for one in languages)
    cells = sum(one.questions for one in languages)
    if not cells or any(one.checks == 0 for one in languages):
        return Outlook(answers, 0.0, None, None)
    inverse = variance = step = 0.0
    for one in languages:
        weight = 1 / (cells * one.repeats)  # of each answer
        squares = one.questions * one.repeats * weight**2
        of_pass, of_other = (1 / chance - 1 for chance in _chances(one))
        doubt = (1 - FAILING_LABELS) * of_pass + FAILING_LABELS * of_other
        inverse += squares * (1 + doubt)
        # A question that is asked once shows nothing of how alike its repeats would be.
        variance += squares * ((1 - ALIKE * (one.repeats > 1)) / 4 + MISTAKES * doubt)
        step = max(step, weight * (1 + of_pass))
    size = 1 / inverse
    if not reaches(size, thresholds.exploratory):
        return Outlook(answers, size, None, None)
    low, high = beta_interval(0.5, size)
    return Outlook(answers, size, high - low, expected_width(size, variance, step))


def _chances(asked: Asked) -> tuple[float, float]:
    """Of a PASS label, and of any other."""
    share = 1.0 if asked.checks is None else asked.checks / (asked.questions * asked.repeats)
    of_pass = max(share / (1 + FAILING_LABELS), (share - FAILING_LABELS) / (1 - FAILING_LABELS))
    return min(1.0, of_pass), min(1.0, 2 * of_pass)
