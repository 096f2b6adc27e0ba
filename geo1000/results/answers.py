"""The answers behind a question audit's figure, as far as the reader may see them."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import polars as pl
from django.db.models import Count, Exists, OuterRef, Q, QuerySet
from django.http import Http404
from django.utils.translation import gettext as _

from geo1000.cards.plots import HeatMap, Row
from geo1000.cards.questions.boards import cell
from geo1000.results.of_questions import QuestionResults
from geo1000.results.reading import known
from panels.fieldwork.models import Observation, ObservationText
from panels.judging.blinding import readable_claims
from panels.method.figures.language_review import NOT_PASSED
from panels.method.vocabulary import Outcome
from panels.tables.spelling import as_name

ON_A_PAGE = 48
LONGEST_UNFOLDED, BEFORE_A_QUOTE = 600, 200  # characters


class Passage(NamedTuple):
    before: str
    quote: str = ""
    after: str = ""


@dataclass(frozen=True)
class Answer:
    """Nothing of who asked or judged. `verdict` is people's, and `label` a model's."""

    key: int
    product: str
    question: str
    language: str
    repeat: int | None
    wording: str
    text: str | None  # None once it is erased
    links: Sequence[str]
    invalid: str
    verdict: str
    error: str
    in_score: bool  # False for a verdict that someone asked for, which is no random check
    label: str
    claim: str
    fact: str

    @property
    def whole(self) -> Passage:
        text = self.text or ""
        return Passage(*text.partition(self.claim)) if self.claim else Passage(text)

    @property
    def excerpt(self) -> Passage | None:
        """Of a long answer: its start, or what surrounds the claim."""
        if len(self.text or "") <= LONGEST_UNFOLDED:
            return None
        before, quote, after = self.whole
        if not quote:
            return Passage(f"{before[: 2 * BEFORE_A_QUOTE]}…")
        start = f"…{before[-BEFORE_A_QUOTE:]}" if len(before) > BEFORE_A_QUOTE else before
        end = f"{after[:BEFORE_A_QUOTE]}…" if len(after) > BEFORE_A_QUOTE else after
        return Passage(start, quote, end)


class Column(NamedTuple):
    product: str
    answers: list[Answer]
    not_shown: int


class Asking(NamedTuple):
    """One question in one language, with the products side by side."""

    question: str
    language: str
    wording: str
    columns: list[Column]


@dataclass(frozen=True)
class Behind:
    """The answers in the place that the reader of these results asked for."""

    results: QuestionResults

    @cached_property
    def products(self) -> list[str]:
        products = self.results.shown.products
        chosen = known(self.results.place.product, products)
        return [chosen] if chosen else list(products)

    @cached_property
    def questions(self) -> list[str] | None:
        """None for all."""
        place, questions = self.results.place, self.results.outline["questions"]
        if not (place.question or place.topic):
            return None
        found = [
            key
            for key, one in questions.items()
            if place.question in ("", key) and place.topic in ("", one["topic"])
        ]
        if not found:
            raise Http404
        return found

    @cached_property
    def answers(self) -> QuerySet[Observation]:
        results, audit = self.results, self.results.audit
        products, languages = results.named(audit.products.all()), results.outline["languages"]
        judged = [tag for tag in languages if languages[tag]["judged"]]
        answers = results.sight.readable.filter(
            product__in=[products[name] for name in self.products if name in products],
            wave=results.shown.wave,
            entity=results.entity,
            language__in=[results.language] if results.language else judged,
        )
        if self.questions is None:
            return answers
        prompts = results.named(audit.prompt_set.all())
        return answers.filter(prompt__in=[prompts[key] for key in self.questions if key in prompts])

    @property
    def figures(self) -> HeatMap:
        """The numbers that these answers stand behind."""
        cells = self.results.cells
        if self.questions is not None:
            cells = cells.filter(pl.col("question").is_in(self.questions))
        found = self.results.figures(cells)
        row = Row(_("These answers"), [cell(found.get((name,))) for name in self.products])
        return HeatMap(_("Product"), self.products, [row])

    @property
    def askings_on_a_page(self) -> int:
        repeats = max(one["repeats"] for one in self.results.outline["languages"].values())
        return int(max(1, ON_A_PAGE // (repeats * len(self.products))))

    @cached_property
    def askings(self) -> list[tuple[int, str]]:
        """Each question's id with a language, those with most failed answers first."""
        counts = {
            "critical": Count("pk", filter=Q(outcome=Outcome.CRITICAL)),
            "failed": Count("pk", filter=Q(outcome__in=NOT_PASSED)),
        }
        if self.results.audit.assisted:
            doubted = self.results.sight.labels.filter(pk=OuterRef("pk"), outcome__in=NOT_PASSED)
            counts["doubted"] = Count("pk", filter=Q(Exists(doubted)))
        rows = self.answers.values_list("prompt", "language").annotate(**counts)
        worst_first = rows.order_by(*(f"-{name}" for name in counts), "prompt", "language")
        return [(question, tag) for question, tag, *_counts in worst_first]

    def side_by_side(self, askings: Sequence[tuple[int, str]]) -> list[Asking]:
        wanted = Q(pk__in=[])
        for question, tag in askings:
            wanted |= Q(prompt=question, language=tag)
        observations = list(self.with_texts(self.answers.filter(wanted)).order_by("repeat"))
        found: dict[tuple[Any, str], list[Answer]] = defaultdict(list)
        for observation, answer in zip(observations, self.described(observations), strict=True):
            found[observation.prompt_id, observation.language].append(answer)
        return [self._asking(found[one]) for one in askings if found[one]]

    @staticmethod
    def with_texts(answers: QuerySet[Observation]) -> QuerySet[Observation]:
        return answers.select_related("text", "product", "prompt").defer("text__folded")

    def described(self, observations: Iterable[Observation]) -> list[Answer]:
        observations = list(observations)
        keys = [one.pk for one in observations]
        claims = readable_claims(self.results.user, self.results.audit)
        cited = claims.filter(observation__in=keys, outcome__in=NOT_PASSED)
        said: dict[int, tuple[str, str]] = {}
        for key, claim, fact in cited.values_list("observation", "text__claim", "fact__statement"):
            first = said.get(key, ("", ""))
            said[key] = max(first, (claim or "", fact or ""), key=_told)
        labels = self.results.sight.labels.filter(pk__in=keys)
        lots = labels.values_list("pk", "outcome", "observation__lot__checked")
        labelled = {key: (outcome, drawn) for key, outcome, drawn in lots}

        def describe(one: Observation) -> Answer:
            text: ObservationText | None = getattr(one, "text", None)
            label, drawn = labelled.get(one.pk, ("", None))
            assert one.product and one.prompt  # noqa: PT018
            claim, fact = said.get(one.pk, ("", ""))
            return Answer(
                key=one.pk,
                product=as_name(one.product.name),
                question=as_name(one.prompt.name),
                language=one.language,
                repeat=one.repeat,
                wording=text.prompt if text else "",
                text=text.answer if text else None,
                links=text.links if text else [],
                invalid=one.invalid,
                verdict=one.outcome,
                error=one.error,
                in_score=drawn is not False,
                label=label,
                claim=claim,
                fact=fact,
            )

        return list(map(describe, observations))

    def _asking(self, answers: list[Answer]) -> Asking:
        question, tag = answers[0].question, answers[0].language
        repeats = self.results.outline["languages"][tag]["repeats"]
        own = {name: [one for one in answers if one.product == name] for name in self.products}
        columns = [Column(name, found, max(0, repeats - len(found))) for name, found in own.items()]
        return Asking(question, tag, max(one.wording for one in answers), columns)


def _told(said: tuple[str, str]) -> int:
    """A claim is shown with the fact that the same judge cited for it."""
    return sum(map(bool, said))
