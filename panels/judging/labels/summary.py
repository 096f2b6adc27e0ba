"""What a wave's labels say before people have checked them: counts and examples, and no score."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

from django.db.models import Count, F, Q, QuerySet

from panels.audits.models import Audit
from panels.core.models import User
from panels.judging.blinding import settled_waves, visible_labels
from panels.judging.labels.drawing import checks_of
from panels.judging.labels.storing import labellable
from panels.judging.models import Label
from panels.judging.verdicts import FAULTY
from panels.method.vocabulary import SCORED, Outcome

EXAMPLES = 3
# A suspected error is one thing that the model holds against the answers to one question.
SUSPECTED = {
    "entity": F("observation__entity__name"),
    "question": F("observation__prompt__name"),
    "statement": F("fact__statement"),
}


@dataclass(frozen=True)
class WaveLabels:
    """Totals only, which a judge may see too."""

    wave: int
    closed: bool
    answers: int
    labels: dict[str, int]
    budget: int | None
    checks: int | None
    waiting_checks: int | None
    settled: bool
    waived: bool
    opened: list[str]

    @property
    def labelled(self) -> int:
        return sum(self.labels.values())

    @property
    def faulty(self) -> int:
        return sum(self.labels[outcome] for outcome in FAULTY)


@dataclass(frozen=True)
class Example:
    id: str
    key: int
    product: str | None
    language: str
    label: str
    quote: str | None
    gloss: str | None
    verdict: str
    with_a_judge: bool


@dataclass(frozen=True)
class Suspect:
    """`answers` of the `out_of` labelled answers to its question."""

    entity: str | None
    question: str | None
    statement: str | None
    error: str
    answers: int
    critical: int
    out_of: int
    products: dict[str, int]
    languages: dict[str, int]
    examples: list[Example]

    @property
    def can_be_referred(self) -> bool:
        return any(not (one.verdict or one.with_a_judge) for one in self.examples)


def wave_labels(audit: Audit, number: int, reader: User) -> WaveLabels:
    labels = Label.objects.filter(observation__audit=audit, observation__wave=number)
    counts = dict(labels.values_list("outcome").annotate(Count("pk")))
    draw = audit.draws.filter(wave=number).first()
    waiting = checks_of(audit).filter(wave=number, awaits_judges=True)
    read = audit.labelreadings.filter(wave=number, reader=reader).order_by("language")
    return WaveLabels(
        wave=number,
        closed=audit.wave_set.filter(number=number, closed_at__isnull=False).exists(),
        answers=labellable(audit).filter(wave=number).count(),
        labels={outcome.value: counts.get(outcome, 0) for outcome in Outcome if outcome in SCORED},
        budget=draw.budget if draw else None,
        checks=draw.checks if draw else None,
        waiting_checks=waiting.count() if draw else None,
        settled=number in settled_waves(audit),
        waived=audit.waivers.filter(wave=number).exists(),
        opened=list(read.values_list("language", flat=True)),
    )


class Suspects:
    """Of the labels that a reader may see, the gravest and most frequent first."""

    def __init__(self, audit: Audit, wave: int, reader: User) -> None:
        self.labels: QuerySet[Any, Any] = visible_labels(reader, audit).filter(
            observation__wave=wave, observation__invalid="", outcome__in=SCORED
        )
        self.faulty = self.labels.filter(outcome__in=FAULTY).annotate(**SUSPECTED)
        self.groups: QuerySet[Any, Any] = (
            self.faulty.values(*SUSPECTED, "error")
            .annotate(answers=Count("*"), critical=Count("pk", Q(outcome=Outcome.CRITICAL)))
            .order_by("-critical", "-answers", *SUSPECTED, "error")
        )

    def by_product(self) -> list[dict[str, Any]]:
        return list(
            self.labels.values(product=F("observation__product__name"))
            .annotate(labelled=Count("*"), faulty=Count("pk", Q(outcome__in=FAULTY)))
            .order_by("product")
        )

    def described(self, groups: list[dict[str, Any]]) -> list[Suspect]:
        asked = self.labels.annotate(**SUSPECTED).values_list("entity", "question")
        out_of = {(entity, name): n for entity, name, n in asked.annotate(Count("pk"))}
        return [self._suspect(one, out_of[one["entity"], one["question"]]) for one in groups]

    def _suspect(self, group: dict[str, Any], out_of: int) -> Suspect:
        labels = self.faulty.filter(**{name: group[name] for name in (*SUSPECTED, "error")})
        of_answer = ("code", "pk", "product__name", "language")
        rows = labels.order_by("outcome", F("text__quote").asc(nulls_last=True), "pk").values_list(
            *(f"observation__{name}" for name in of_answer),
            *("outcome", "text__quote", "text__gloss"),
            *("observation__outcome", "observation__awaits_judges"),
        )
        seen = [Example(*row) for row in rows]
        return Suspect(
            **group,
            out_of=out_of,
            products=dict(Counter(one.product for one in seen if one.product).most_common()),
            languages=dict(Counter(one.language for one in seen).most_common()),
            examples=seen[:EXAMPLES],
        )
