"""The answers that a wave plans. They follow from the design, so no table lists them."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from panels.audits.design.askings import Asking, askings
from panels.audits.models import Audit, Product


class Place(NamedTuple):
    """Where an answer belongs, as the columns of its observation. A place holds one answer."""

    wave: int
    product_id: int
    entity_id: int | None
    language: str
    prompt_id: int
    repeat: int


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
        """Its observation's id, unless an import brings another."""
        wave, product, entity, language, question, repeat = self.place
        return f"W{wave}-P{product}-E{entity or 0}-Q{question}-{language}-R{repeat}"


def planned_answers(
    audit: Audit, wave: int, products: Sequence[Product] | None = None
) -> Iterator[PlannedAnswer]:
    """In the design's order. Whoever asks them shuffles them."""
    in_force = audit.products.all() if products is None else products
    asked = [product for product in in_force if product.from_wave <= wave]
    for asking in askings(audit, wave):
        for repeat in range(1, asking.repeats + 1):
            yield from (PlannedAnswer(wave, product, asking, repeat) for product in asked)


def missing_answers(
    audit: Audit, wave: int, products: Sequence[Product] | None = None
) -> Iterator[PlannedAnswer]:
    stored = set(audit.observations.filter(wave=wave).values_list(*Place._fields))
    return (one for one in planned_answers(audit, wave, products) if one.place not in stored)
