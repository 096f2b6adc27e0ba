"""All that a judge is shown of an item. Pages and endpoints read nothing else."""

from dataclasses import dataclass
from datetime import date
from uuid import UUID

from django.http import Http404

from panels.audits.models import Audit
from panels.fieldwork.models import ObservationText
from panels.judging.drift import suggest_drift
from panels.judging.facts import facts_for
from panels.judging.masking import MASK, masker
from panels.judging.models import Item
from panels.method.vocabulary import Drift


@dataclass(frozen=True)
class Fact:
    id: int
    statement: str
    source: str
    as_of: date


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
    return [audit.entity, *audit.entityname_set.values_list("name", flat=True)]


def sheet_of(item: Item) -> Sheet:
    observation, audit = item.observation, item.observation.audit
    text = ObservationText.objects.filter(observation=observation).first()
    if text is None:
        raise Http404
    names = entity_names(audit)
    mask = masker(audit.product, observation.model_label, names, audit.masked_names.splitlines())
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
            for fact in facts_for(observation)
        ],
        guide=mask(audit.judging_guide),
        suggested_drift=suggestion.drift,
        other_language=suggestion.other_language,
    )
