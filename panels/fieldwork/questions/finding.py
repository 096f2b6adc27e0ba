"""Which planned answer a file's row or a request means, from as much as it names."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from datetime import datetime
from functools import cached_property, lru_cache

from django.core.exceptions import ValidationError
from django.utils.translation import gettext

from panels.audits.design.askings import Asking, askings
from panels.audits.models import Product, Wave
from panels.fieldwork.questions.planned import CODE, PlannedAnswer, products_in
from panels.tables.faults import N_, Phrase, hinted, nearest, quoted, translated
from panels.tables.spelling import fold

UNKNOWN = {
    "product": N_("No product of this name is asked in this wave."),
    "question": N_("No question with this key is asked in this wave."),
    "prompt": N_("No question has this wording in this wave. Correct it, or name the question."),
    "language": N_("This question is not asked in this language in this wave."),
    "entity": N_("This question is not asked about this entity in this wave."),
}
UNSAID = {
    "product": N_("The design has several products. Name the one that answered."),
    "question": N_("Several questions fit. Name the one that was asked, by its key."),
    "language": N_("This question is asked in several languages. Name the one that was used."),
    "entity": N_("This question is asked about several entities. Name the one that was meant."),
}
NAME_OF: dict[str, Callable[[Asking], str]] = {
    "question": lambda asking: asking.question.name,
    "language": lambda asking: asking.language.tag,
    "entity": lambda asking: asking.entity.name if asking.entity else "",
}


class Unplanned(Exception):
    """What was given under `field` fits nothing that the wave plans, or fits too much."""

    def __init__(self, field: str, remedy: str) -> None:
        self.field, self.remedy = field, remedy
        super().__init__(remedy)


@contextmanager
def as_validation_error() -> Iterator[None]:
    try:
        yield
    except Unplanned as error:
        raise ValidationError({error.field: translated(error.remedy, gettext)}) from None


class Names:
    """Case and spacing tell names apart only where the design has both spellings."""

    def __init__(self, names: Iterable[str]) -> None:
        self.names = list(names)
        self._spellings = {fold(name): name for name in self.names} | {n: n for n in self.names}

    def get(self, text: str) -> str | None:
        return self._spellings.get(text) or self._spellings.get(fold(text))

    def hinted(self, remedy: str, text: str) -> str:
        return hinted(remedy, (hint := nearest(text, self.names)) and quoted(hint))


class WavePlan:
    """What an opened wave asks. Get one from `plan_of`."""

    def __init__(self, wave: Wave) -> None:
        self.number = wave.number
        self.products = {product.name: product for product in products_in(wave.audit, wave.number)}
        self.askings = askings(wave.audit, wave.number)
        self._names = {"product": Names(self.products)} | {
            field: Names({*map(name_of, self.askings)} - {""}) for field, name_of in NAME_OF.items()
        }
        self._by_question = self._index(NAME_OF["question"])

    def product(self, name: str | None) -> Product:
        if name:
            return self.products[self.known("product", name)]
        if len(self.products) != 1:
            raise Unplanned("product", UNSAID["product"])
        return next(iter(self.products.values()))

    def asking(
        self, question: str | None, entity: str | None, language: str | None, wording: str | None
    ) -> Asking:
        """Whatever the rest implies may be left out. The wording need not be the design's."""
        worded = self._by_wording.get(fold(wording), []) if wording else []
        if question:
            found = self._by_question[self.known("question", question)]
        elif not (found := worded if wording else self.askings):
            raise Unplanned("prompt", UNKNOWN["prompt"])
        for field, given in (("language", language), ("entity", entity)):
            if given:
                name = self.known(field, given)
                if not (found := [one for one in found if NAME_OF[field](one) == name]):
                    raise Unplanned(field, UNKNOWN[field])
        if len(found) > 1:
            found = [one for one in found if one in worded] or found
        for field, name_of in NAME_OF.items():
            if any(name_of(one) != name_of(found[0]) for one in found):
                raise Unplanned(field, UNSAID[field])
        return found[0]

    def known(self, field: str, text: str) -> str:
        """The design's own spelling of a product, entity, question or language."""
        if name := self._names[field].get(text):
            return name
        raise Unplanned(field, self._names[field].hinted(UNKNOWN[field], text))

    def coded(self, code: str) -> PlannedAnswer | None:
        """The planned answer that has this `code`."""
        if not (parts := re.fullmatch(CODE, code)):
            return None
        candidates = (
            PlannedAnswer(self.number, product, asking, int(parts["repeat"]))
            for asking in self._by_key.get(parts["question"], ())
            if int(parts["repeat"]) <= asking.repeats
            for product in self.products.values()
        )
        return next((planned for planned in candidates if planned.code == code), None)

    @cached_property
    def _by_wording(self) -> dict[str, list[Asking]]:
        return self._index(lambda asking: fold(asking.wording))

    @cached_property
    def _by_key(self) -> dict[str, list[Asking]]:
        return self._index(lambda asking: str(asking.question.pk))

    def _index(self, key: Callable[[Asking], str]) -> dict[str, list[Asking]]:
        index = defaultdict(list)
        for asking in self.askings:
            index[key(asking)].append(asking)
        return dict(index)


def plan_of(wave: Wave) -> WavePlan:
    assert wave.opened_at
    return _plan_since(wave.opened_at, wave)


@lru_cache(maxsize=8)
def _plan_since(opened_at: datetime, wave: Wave) -> WavePlan:
    """No amendment reaches a wave that has opened, so its plan is read once."""
    return WavePlan(wave)


def is_worded(asking: Asking, wording: str) -> bool:
    return wording == asking.wording or fold(wording) == fold(asking.wording)


def beyond_repeats(repeats: int) -> str:
    remedy = N_("The design’s last repeat in this language is number %(repeats)s.")
    return Phrase(remedy, repeats=repeats)


def arrives_otherwise(product: Product) -> str:
    remedy = N_(
        "The design says that this product’s answers arrive another way: %(arrival)s. Record them"
        " that way, or add a product for these answers by an amendment."
    )
    return Phrase(remedy, arrival=product.get_arrival_display())
