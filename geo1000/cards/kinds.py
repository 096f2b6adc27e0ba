"""Where the two kinds of card differ. Whatever shows a card of either kind asks here."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

from django.utils.translation import gettext as _

from geo1000.cards import headline as population_words
from geo1000.cards import table as population_table
from geo1000.cards.questions import headline as question_words
from geo1000.cards.questions import table as question_table
from panels.method.card import AnyCard, is_question_card


class Kind(NamedTuple):
    template: str
    subject: Callable[[Any], str]
    headline: Callable[[Any], list[str]]
    columns: Sequence[str]
    rows: Callable[[Any], Iterator[Sequence[Any]]]


POPULATION = Kind(
    "cards/population.html",
    population_words.subject,
    population_words.headline,
    population_table.COLUMNS,
    population_table.score_rows,
)
QUESTIONS = Kind(
    "cards/questions/card.html",
    question_words.subject,
    question_words.headline,
    question_table.COLUMNS,
    question_table.score_rows,
)


def kind_of(card: AnyCard) -> Kind:
    return QUESTIONS if is_question_card(card) else POPULATION


def card_template(card: AnyCard) -> str:
    return kind_of(card).template


def subject(card: AnyCard) -> str:
    """The question that the card answers, as HTML."""
    return kind_of(card).subject(card)


def headline(card: AnyCard) -> list[str]:
    return kind_of(card).headline(card)


def summary(card: AnyCard) -> str:
    """For a link's preview, which is read without the card's labels."""
    labels = [_("Synthetic data.")] if card["header"]["synthetic"] else []
    if is_question_card(card):
        labels.append(_("A question audit."))
    return " ".join(labels + headline(card))
