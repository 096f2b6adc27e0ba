"""What a lead or reviewer reads of the practice and gold items."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from typing import Any, NamedTuple

from django.db.models import Count, Exists, OuterRef, Prefetch, Q, QuerySet

from panels.audits.models import Audit
from panels.judging.known_answers.stand_ins import OF_KNOWN
from panels.judging.models.known_answers import KnownAnswer, Trial, Use
from panels.method.judge_quality import EARLY_GOLD
from panels.method.vocabulary import Outcome


@dataclass(frozen=True)
class Entry:
    """Without `outcome`, its source was erased or lost its verdict, which then stays hidden."""

    id: int
    use: str
    language: str
    ending: str
    in_use: bool = False
    observation: str | None = None
    prompt: str = ""
    answer: str = ""
    outcome: str = ""
    explanation: str = ""
    rated: int = 0
    right: int = 0
    handed_back: tuple[str, ...] = ()


class Stock(NamedTuple):
    language: str
    practice: int
    gold: int
    # Then a judge who passes everything may get through.
    lacks_errors: bool


def listed(audit: Audit) -> QuerySet[KnownAnswer]:
    returned = Trial.objects.exclude(handed_back="").prefetch_related("texts")
    return (
        audit.known_answers.select_related(*OF_KNOWN)
        .prefetch_related(Prefetch("trials", returned, to_attr="returned"))
        .annotate(is_founded=Exists(KnownAnswer.objects.founded().filter(pk=OuterRef("pk"))))
        .annotate(is_in_use=Exists(KnownAnswer.objects.in_use().filter(pk=OuterRef("pk"))))
        .annotate(rated=_trials(~Q(outcome="")), right=_trials(Q(outcome=OuterRef("outcome"))))
        .order_by("-pk")
    )


def _trials(condition: Q) -> Any:
    own = Trial.objects.filter(condition, known=OuterRef("pk")).values("known")
    return own.annotate(count=Count("pk")).values("count")


def entry_of(known: Any) -> Entry:
    """Of a row of `listed`."""
    named = known.pk, known.use, known.language, known.ending
    text = getattr(known.stand_in(), "text", None)
    if not (known.is_founded and text):
        return Entry(*named)
    return Entry(
        *named,
        in_use=known.is_in_use,
        observation=known.source and known.source.code,
        prompt=text.prompt,
        answer=text.answer,
        outcome=known.outcome,
        explanation=known.text.explanation,
        rated=known.rated or 0,
        right=known.right or 0,
        handed_back=tuple(
            " ".join([f"{trial.get_handed_back_display()}.", *map(str, trial.texts.all())])
            for trial in known.returned
        ),
    )


def stock_of(audit: Audit) -> list[Stock]:
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    errors: dict[str, Counter[str]] = defaultdict(Counter)
    for tag, use, outcome in audit.known_answers.in_use().values_list("language", "use", "outcome"):
        counts[tag][use] += 1
        errors[tag][use] += outcome != Outcome.PASS
    return [
        Stock(
            tag,
            count[Use.PRACTICE],
            count[Use.GOLD],
            any(errors[tag][use] < EARLY_GOLD / 2 for use in count),
        )
        for tag, count in counts.items()
    ]
