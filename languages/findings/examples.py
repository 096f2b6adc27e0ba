"""Single answers with their quotes. These are read each time, so an erasure leaves none behind."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from django.db.models import F, QuerySet
from django.utils.translation import get_language

from languages.findings.answers import NO_FACT
from panels.core.database.bulk import Among
from panels.fieldwork.models import Observation
from panels.judging.models import Label, Rating
from panels.judging.verdicts import FAULTY
from panels.tables.spelling import key as letters_of

FIELDS = {
    "key": "pk",
    "code": "code",
    "wave": "wave",
    "product": "product__name",
    "entity": "entity__name",
    "question": "prompt__name",
    "country": "country",
    "language": "language",
    "verdict": "outcome",
    "with_a_judge": "awaits_judges",
}


class Said(NamedTuple):
    """What a rating or a label holds against an answer."""

    outcome: str = ""
    fact: int | None = None
    words: str | None = None
    gloss: str | None = None


@dataclass(frozen=True)
class Example:
    key: int
    code: str
    wave: int
    product: str | None
    entity: str | None
    question: str | None
    country: str
    language: str
    verdict: str
    with_a_judge: bool
    label: str
    quote: str
    gloss: str  # always a model's
    by_model: bool  # the quote is a model's, and no judge's claim

    @property
    def can_be_referred(self) -> bool:
        return bool(self.label) and not (self.verdict or self.with_a_judge)


class Quotes:
    """Of the `answers` that have these codes, in three queries."""

    def __init__(
        self, answers: QuerySet[Observation], labels: QuerySet[Label], codes: Iterable[str]
    ) -> None:
        rows = answers.filter(Among(F("code"), list(codes))).values_list(*FIELDS.values())
        self.answers = {row[1]: dict(zip(FIELDS, row, strict=True)) for row in rows}
        theirs = Among(F("observation"), [one["key"] for one in self.answers.values()])
        said = ("observation", "outcome", "fact")
        self.claims = defaultdict(list)
        carrying = Rating.objects.carrying().filter(theirs, observation__awaits_judges=False)
        claims = carrying.filter(outcome__in=FAULTY, text__claim__gt="")
        for key, *claim in claims.values_list(*said, "text__claim"):
            self.claims[key].append(Said(*claim))
        words = labels.filter(theirs).values_list(*said, "text__quote", "text__gloss")
        self.labels = {key: Said(*label) for key, *label in words}

    def examples(self, codes: Iterable[str], finding: int | None = None) -> list[Example]:
        """With the key of a `finding`, an answer is quoted only for that one."""
        return [self._example(code, finding) for code in codes if code in self.answers]

    def _example(self, code: str, finding: int | None) -> Example:
        def about(said: Said) -> bool:
            return finding in (None, said.fact or NO_FACT)

        answer = self.answers[code]
        label = self.labels.get(answer["key"], Said())
        claim = next((one.words for one in self.claims[answer["key"]] if about(one)), None)
        quote = (label.words if about(label) else None) or ""
        shown = claim or quote
        # A gloss translates the model's quote, so it fits only a claim of the same passage.
        one, other = letters_of(shown), letters_of(quote)
        gloss = (label.gloss or "") if quote and (one in other or other in one) else ""
        return Example(
            **answer,
            label=label.outcome,
            quote=shown,
            gloss="" if letters_of(gloss) == one else gloss,
            by_model=bool(quote and not claim),
        )


def most_telling(examples: Sequence[Example]) -> Example | None:
    """A judge's claim before a model's quote, then one that its reader can follow."""
    quoted = [one for one in examples if one.quote]
    times = Counter(one.quote for one in quoted)

    def merit(one: Example) -> tuple[bool, bool, int]:
        is_readable = bool(one.gloss) or one.language.partition("-")[0] in ("en", get_language())
        return not one.by_model, is_readable, times[one.quote]

    return max(quoted, key=merit, default=None)
