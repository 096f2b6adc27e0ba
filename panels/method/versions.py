"""The versions of the method. A study names its own, and is computed by it for good.

Whatever would give the same study another figure is a new row here, and never a change to one.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from panels.method import planner
from panels.method.draws import Design, Slots
from panels.method.figures import card as population
from panels.method.figures.comparisons import WaveScores
from panels.method.questions.card import question_card
from panels.method.questions.shapes import QuestionCard
from panels.method.study import Study
from panels.tables.faults import N_, BadInput, Fault, Phrase

AnyCard = population.Card | QuestionCard


class MethodVersion(NamedTuple):
    card: Callable[[Study], AnyCard]
    card_and_waves: Callable[[Study], tuple[AnyCard, dict[str, WaveScores]]]
    plan: Callable[[Design, Sequence[Slots]], planner.Plan]


def _card(study: Study) -> AnyCard:
    return question_card(study) if study.header.is_question_audit else population.card(study)


def _card_and_waves(study: Study) -> tuple[AnyCard, dict[str, WaveScores]]:
    if study.header.is_question_audit:
        return question_card(study), {}  # which holds each wave already
    return population.card_and_waves(study)


# A population study's figures follow its method from `Tally` on.
METHODS = {
    1: MethodVersion(population.card, population.card_and_waves, planner.plan),
    2: MethodVersion(_card, _card_and_waves, planner.plan_with_several_answers),
}


def newest_method() -> int:
    """The version that a draft is planned and frozen with."""
    return max(METHODS)


def method_of(version: int) -> MethodVersion:
    if version not in METHODS:
        raise BadInput(Fault("study.toml", unknown_method(), value=str(version)))
    return METHODS[version]


def unknown_method() -> Phrase:
    remedy = N_("This version reads format = %(known)s. A later format needs an upgrade.")
    return Phrase(remedy, known=", ".join(map(str, METHODS)))
