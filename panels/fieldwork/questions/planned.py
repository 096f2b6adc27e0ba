"""The answers that a wave plans. They follow from the design, so no table lists them."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from random import Random
from typing import NamedTuple

from panels.audits.design.askings import Asking, askings
from panels.audits.models import Audit, Product

# For Python's engine and for Polars' alike.
CODE = r"W\d+-P\d+-E\d+-Q(?P<question>\d+)-[\w-]+-R(?P<repeat>[1-9]\d{0,3})"


class Place(NamedTuple):
    """Where an answer belongs, as the columns of its observation. A place holds one answer."""

    wave: int
    product_id: int
    entity_id: int | None
    language: str
    prompt_id: int
    repeat: int

    @property
    def code(self) -> str:
        """Its observation's id, unless an import brings another."""
        wave, product, entity, language, question, repeat = self
        return f"W{wave}-P{product}-E{entity or 0}-Q{question}-{language}-R{repeat}"


class PlannedAnswer(NamedTuple):
    wave: int
    product: Product
    asking: Asking
    repeat: int

    @property
    def place(self) -> Place:
        question, entity, language, *_ = self.asking
        entity_id = entity.pk if entity else None
        return Place(self.wave, self.product.pk, entity_id, language.tag, question.pk, self.repeat)

    @property
    def code(self) -> str:
        return self.place.code


def products_in(audit: Audit, wave: int, among: Sequence[Product] | None = None) -> list[Product]:
    products = audit.products.all() if among is None else among
    return [product for product in products if product.from_wave <= wave]


def planned_answers(
    audit: Audit, wave: int, products: Sequence[Product] | None = None
) -> Iterator[PlannedAnswer]:
    """In the design's order. Whoever asks them shuffles them."""
    return answers_to(wave, askings(audit, wave), products_in(audit, wave, products))


def answers_to(
    wave: int, asked: Iterable[Asking], products: Sequence[Product]
) -> Iterator[PlannedAnswer]:
    for asking in asked:
        for repeat in range(1, asking.repeats + 1):
            yield from (PlannedAnswer(wave, product, asking, repeat) for product in products)


def shuffled(audit: Audit, wave: int, answers: Iterable[PlannedAnswer]) -> list[PlannedAnswer]:
    """The order of asking. Products take turns at each question, so a bad hour falls on all."""
    random = Random(f"{audit.seed}/{wave}")  # noqa: S311
    turns = [list(turn) for _, turn in groupby(answers, lambda one: (one.asking, one.repeat))]
    random.shuffle(turns)
    return [one for turn in turns for one in random.sample(turn, len(turn))]


def missing_answers(
    audit: Audit, wave: int, products: Sequence[Product] | None = None
) -> Iterator[PlannedAnswer]:
    stored = set(audit.observations.filter(wave=wave).values_list(*Place._fields))
    return (one for one in planned_answers(audit, wave, products) if one.place not in stored)
