"""The result card: a pure function of a study, by the method that the study names."""

from typing import TYPE_CHECKING, cast

from panels.method.figures.card import Card
from panels.method.figures.comparisons import WaveScores
from panels.method.questions.shapes import QuestionCard
from panels.method.replies import REPLIES, reply_figures
from panels.method.study import Study
from panels.method.versions import AnyCard, method_of

if TYPE_CHECKING:
    from typing_extensions import TypeIs

__all__ = ["AnyCard", "Card", "QuestionCard", "card_and_waves", "compute_card", "is_question_card"]


def compute_card(study: Study) -> AnyCard:
    return _with_replies(method_of(study.header.method_version).card(study), study)


def card_and_waves(study: Study) -> tuple[AnyCard, dict[str, WaveScores]]:
    """With the scores of each wave alone, if a population study has several."""
    card, waves = method_of(study.header.method_version).card_and_waves(study)
    return _with_replies(card, study), waves


def _with_replies(card: AnyCard, study: Study) -> AnyCard:
    """The record names the disputed observations, where the card only counts them."""
    if card["record"].pop(REPLIES, None):
        return cast(AnyCard, {**card, REPLIES: reply_figures(study)})
    return card


def is_question_card(card: AnyCard) -> "TypeIs[QuestionCard]":
    return card.get("kind") == "questions"
