"""All that a judge is shown of an item. Pages and endpoints read nothing else."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cache
from uuid import UUID

from django.db.models import prefetch_related_objects
from django.http import Http404
from django.utils.text import Truncator

from panels.audits.models import Audit
from panels.fieldwork.models import ObservationText
from panels.judging.drift import suggest_drift
from panels.judging.facts import occasion_of
from panels.judging.masking import MASK, masker
from panels.judging.models import Item, Rating
from panels.method.vocabulary import Drift

EXCERPT = 160


@dataclass(frozen=True)
class Fact:
    id: int
    statement: str
    source: str
    as_of: date | None


@dataclass(frozen=True)
class Sheet:
    id: UUID
    audit: str
    entity: str
    other_names: list[str]
    language: str
    prompt: str
    answer: str
    links: list[str]
    facts: list[Fact]
    guide: str
    suggested_drift: str
    other_language: str

    @property
    def answer_language(self) -> str:
        return self.other_language if self.suggested_drift == Drift.UNREQUESTED else self.language


def entity_names(audit: Audit) -> list[str]:
    return [audit.entity, *(one.name for one in audit.entityname_set.all())]


def _masker(audit: Audit, model_label: str, names: list[str]) -> Callable[[str], str]:
    return masker(audit.product, model_label, names, audit.masked_names.splitlines())


def excerpts_of(ratings: Sequence[Rating]) -> dict[int, str]:
    """How the rated answers begin, by their keys. An erased one is missing."""
    prefetch_related_objects([one.audit for one in ratings], "entityname_set")
    mask = cache(lambda audit, label: _masker(audit, label, entity_names(audit)))
    masks = {one.observation_id: mask(one.audit, one.observation.model_label) for one in ratings}
    texts = ObservationText.objects.filter(pk__in=masks).values_list("pk", "answer")
    # Cut after masking: half a name would not be recognised.
    return {
        key: Truncator(masks[key](answer)[: 2 * EXCERPT]).chars(EXCERPT) for key, answer in texts
    }


def sheet_of(item: Item) -> Sheet:
    observation, audit = item.observation, item.observation.audit
    text = ObservationText.objects.filter(observation=observation).first()
    if text is None:
        raise Http404
    names = entity_names(audit)
    mask = _masker(audit, observation.model_label, names)
    answer = mask(text.answer)
    suggestion = suggest_drift(answer, observation.language, [MASK, *names])
    return Sheet(
        id=item.pk,
        audit=audit.code_name,
        entity=audit.entity,
        other_names=[name for name in dict.fromkeys(names) if name != audit.entity],
        language=observation.language,
        prompt=mask(text.prompt),
        answer=answer,
        links=[mask(link) for link in text.links],
        facts=[
            Fact(fact.pk, mask(fact.statement), mask(fact.source), fact.as_of)
            for fact in occasion_of(observation).facts()
        ],
        guide=mask(audit.judging_guide),
        suggested_drift=suggestion.drift,
        other_language=suggestion.other_language,
    )
