"""All that a link's holder is shown. Pages and endpoints read nothing else.

That is no label, no judge, no note, and nothing that a participant gave.
"""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from django.db.models import Count, Exists, Max, OuterRef, Q, QuerySet

from geo1000.publishing.replies.models import ReplyLink
from panels.fieldwork.models import Observation
from panels.judging.disguises import Mask, disguise_of
from panels.judging.models import Appeal, Rating, Reopening
from panels.method.replies import FAILURES
from panels.method.vocabulary import Outcome

FAILED = Q(outcome__in=FAILURES)


@dataclass(frozen=True)
class Fault:
    """What a judge quoted, and the reference fact that it contradicts."""

    claim: str
    fact: str
    source: str


@dataclass(frozen=True)
class Disputed:
    state: str
    ruling: str
    evidence: str


@dataclass(frozen=True)
class Answer:
    id: int
    wave: int
    product: str
    entity: str
    language: str
    prompt: str
    answer: str
    links: list[str]
    outcome: str
    error: str
    faults: list[Fault]
    dispute: Disputed | None
    disputable: bool


def own_answers(link: ReplyLink) -> QuerySet[Observation]:
    """Those of its product, or about its entity, that count towards a score."""
    waves = (link.first_wave, link.last_wave)
    answers = link.audit.observations.filter(wave__range=waves, invalid="")
    if link.audit.is_question_audit:
        answers = answers.filter(Q((f"{link.party}__name", link.name)), entity__isnull=False)
    return answers.exclude(outcome=Outcome.ACCESS_FAILURE)


def readable_answers(link: ReplyLink) -> QuerySet[Observation]:
    return own_answers(link).filter(_readable(link))


def chosen_answers(link: ReplyLink, show: str) -> QuerySet[Observation]:
    disputed = Exists(Appeal.objects.filter(observation=OuterRef("pk"), party=link.party))
    chosen = {"failed": FAILED, "disputed": Q(disputed), "all": Q()}[show]
    return readable_answers(link).filter(chosen).select_related("text", "product", "entity")


def counts_by_language(link: ReplyLink) -> list[Any]:
    """Participants' answers are in these too."""
    counts = (
        own_answers(link)
        .values("language")
        .annotate(
            answers=Count("pk"),
            judged=Count("pk", filter=~Q(outcome="")),
            failed=Count("pk", filter=FAILED),
            readable=Count("pk", filter=_readable(link)),
        )
    )
    return list(counts.order_by("language"))


def shown_answers(link: ReplyLink, answers: Iterable[Observation]) -> list[Answer]:
    """Of `chosen_answers`. The audit's own texts are masked, as they may name another product."""
    audit, by_key = link.audit, {answer.pk: answer for answer in answers}
    disguise = disguise_of(audit)
    faults: dict[int, list[Fault]] = defaultdict(list)
    ratings = Rating.objects.carrying().filter(observation__in=by_key, outcome__in=FAILURES)
    for rating in ratings.select_related("text", "fact"):
        fault = _fault(rating, disguise.mask_for(by_key[rating.observation_id]))
        if (fault.claim or fault.fact) and fault not in faults[rating.observation_id]:
            faults[rating.observation_id].append(fault)
    own = Appeal.objects.filter(observation__in=by_key, party=link.party).select_related("text")
    appeals = {appeal.observation_id: appeal for appeal in own.with_state().order_by("pk")}
    reopened = Reopening.objects.filter(observation__in=by_key).values_list("observation")
    last_reopening = dict(reopened.annotate(Max("pk")))
    return [
        Answer(
            id=key,
            wave=one.wave,
            product=one.product.name if one.product else audit.product,
            entity=one.entity.name if one.entity else audit.entity,
            language=one.language,
            prompt=disguise.prompt(one, one.text),
            answer=one.text.answer,
            links=one.text.links,
            outcome=one.outcome,
            error=one.error,
            faults=faults[key],
            dispute=_disputed(appeals[key]) if key in appeals else None,
            disputable=one.outcome in FAILURES
            and (key not in appeals or appeals[key].last_reopening < last_reopening.get(key, 0)),
        )
        for key, one in by_key.items()
    ]


def _readable(link: ReplyLink) -> Q:
    """In a population audit an auditor may record someone else's answer, unless they say not."""
    by_the_team = Q(origin=Observation.Origin.AUDITOR)
    if link.audit.is_question_audit:
        by_the_team |= Q(participant=None)
    else:
        by_the_team &= Q(asker=Observation.Asker.AUDITOR)
    return by_the_team & Q(text__isnull=False)


def _fault(rating: Rating, mask: Mask) -> Fault:
    statement, source = (rating.fact.statement, rating.fact.source) if rating.fact else ("", "")
    return Fault(mask(rating.words.claim), mask(statement), mask(source))


def _disputed(appeal: Any) -> Disputed:
    return Disputed(appeal.state, appeal.ruling or "", str(getattr(appeal, "text", "")))
