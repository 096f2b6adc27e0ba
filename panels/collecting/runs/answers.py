"""The work of asking each planned question."""

from collections.abc import Iterator, Sequence
from functools import cached_property

from panels.audits.design.askings import Asking, askings
from panels.audits.models import Product, Wave
from panels.collecting.adapters.interface import Request
from panels.collecting.models import Connection, Receipt
from panels.collecting.runs.work import Replied, Work
from panels.core.lengths import longest
from panels.fieldwork.models import Observation
from panels.fieldwork.questions.planned import PlannedAnswer, missing_answers
from panels.fieldwork.questions.storing import Answer, store_answers

ANSWERS = "answers"


def receipt_of(answer: Observation) -> Receipt | None:
    """Never a judge model's, whose raw reply would give its label away."""
    if answer.origin != Observation.Origin.API:
        return None
    return answer.receipts.filter(lane__kind=ANSWERS).select_related("raw").first()


class Answers(Work):
    def connections(self) -> list[Connection]:
        asked = self.audit.connections.filter(
            product__arrival=Product.Arrival.CONNECTION, product__from_wave__lte=self.wave.number
        )
        return list(asked.select_related("product").order_by("product"))

    def expected(self, connection: Connection) -> tuple[int, Request]:
        asked = self._askings.values()
        stored = self.audit.observations.filter(wave=self.wave.number, product=connection.product)
        length = sum(len(asking.wording.encode()) for asking in asked) // max(len(asked), 1)
        usual = Request("x" * length, web_search=connection.choice_in(self.wave.number).web_search)
        missing = sum(asking.repeats for asking in asked) - stored.count()
        return 0 if self.wave.closed_at else missing, usual

    def subjects(self, connection: Connection) -> Iterator[str]:
        assert connection.product
        for planned in missing_answers(self.audit, self.wave.number, [connection.product]):
            yield f"{_key(planned.asking)} {planned.repeat}"

    def requests(self, connection: Connection, subjects: Sequence[str]) -> list[Request | None]:
        search = self._searching[connection.pk]
        asked = (self._planned(connection, subject).asking for subject in subjects)
        return [Request(one.wording, one.language.country, web_search=search) for one in asked]

    def store(self, connection: Connection, replies: Sequence[Replied]) -> list[Observation]:
        answers = [
            Answer(
                self._planned(connection, subject),
                reply.text,
                reply.links,
                reply.model[: longest(Observation, "model_label")],
                at,
            )
            for subject, reply, at in replies
        ]
        return store_answers(self.audit, answers, Observation.Origin.API, actor=None)

    def is_wanted(self, wave: Wave) -> bool:
        return wave.is_open

    def wording_of(self, subject: str) -> str:
        return self._askings[subject.rpartition(" ")[0]].wording

    @cached_property
    def _askings(self) -> dict[str, Asking]:
        return {_key(asking): asking for asking in askings(self.audit, self.wave.number)}

    @cached_property
    def _products(self) -> dict[int | None, Product]:
        return {product.pk: product for product in self.audit.products.all()}

    @cached_property
    def _searching(self) -> dict[int, bool]:
        return {one.pk: one.choice_in(self.wave.number).web_search for one in self.connections()}

    def _planned(self, connection: Connection, subject: str) -> PlannedAnswer:
        key, repeat = subject.rsplit(" ", 1)
        product = self._products[connection.product_id]
        return PlannedAnswer(self.wave.number, product, self._askings[key], int(repeat))


def _key(asking: Asking) -> str:
    return f"{asking.question.pk} {asking.entity.pk if asking.entity else 0} {asking.language.tag}"
