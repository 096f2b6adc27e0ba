"""How far a wave has come. It tells which places are filled, and nothing of what is in them."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from django.db.models import Count
from django.utils.translation import gettext as _

from panels.audits.models import Audit, Product, Wave
from panels.core.errors import Refused
from panels.fieldwork.models import Observation
from panels.fieldwork.questions.finding import plan_of
from panels.fieldwork.questions.planned import Place, PlannedAnswer, answers_to, shuffled


class Progress(NamedTuple):
    product: Product
    language: str
    planned: int
    stored: int

    @property
    def missing(self) -> int:
        return self.planned - self.stored


def wave_under_way(audit: Audit) -> Wave:
    if wave := audit.wave_set.under_way():
        return wave
    raise Refused(_("No wave is open."))


def opened_wave(audit: Audit, number: int | None) -> Wave:
    """By default the latest."""
    opened = audit.wave_set.filter(opened_at__isnull=False)
    if wave := (opened.filter(number=number) if number else opened).last():
        return wave
    raise Refused(_("This wave has not opened yet. Come back when it has."))


def progress_of(wave: Wave) -> list[Progress]:
    plan, planned = plan_of(wave), Counter[str]()
    for asking in plan.askings:
        planned[asking.language.tag] += asking.repeats
    answers = Observation.objects.filter(product__in=plan.products.values(), wave=wave.number)
    counts = answers.values_list("product", "language").annotate(Count("pk"))
    stored = {(product, language): count for product, language, count in counts}
    return [
        Progress(product, language, count, stored.get((product.pk, language), 0))
        for product in plan.products.values()
        for language, count in sorted(planned.items())
    ]


def still_missing(
    wave: Wave, *, product: str = "", language: str = ""
) -> Iterator[tuple[int, PlannedAnswer]]:
    """In the order of asking, each with a position that stays as others arrive."""
    plan = plan_of(wave)
    products = [plan.product(product)] if product else list(plan.products.values())
    asked, answers = (
        plan.askings,
        Observation.objects.filter(product__in=products, wave=wave.number),
    )
    if language:
        tag = plan.known("language", language)
        asked = [asking for asking in asked if asking.language.tag == tag]
        answers = answers.filter(language=tag)
    stored = set(answers.values_list(*Place._fields))
    order = shuffled(wave.audit, wave.number, answers_to(wave.number, asked, products))
    return ((at, planned) for at, planned in enumerate(order) if planned.place not in stored)
