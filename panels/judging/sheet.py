"""All that a judge is shown of an item. Pages and endpoints read nothing else."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from functools import cache
from itertools import islice
from uuid import UUID

from django.db.models import Subquery, prefetch_related_objects
from django.http import Http404
from django.utils.safestring import SafeString
from django.utils.text import Truncator

from panels.audits.criteria.rubric import Rubric
from panels.audits.facts.search import has_words
from panels.audits.models import Audit, ReferenceFact
from panels.fieldwork.models import Observation, ObservationText
from panels.judging.disguises import Disguise, Mask, disguise_of
from panels.judging.drift import suggest_drift
from panels.judging.facts import Occasion, occasion_of
from panels.judging.markdown import readable
from panels.judging.masking import MASK
from panels.judging.models import AppealText, Item, Rating
from panels.method.vocabulary import Drift

EXCERPT = 160
MOST_SHOWN = 100
MOST_FOUND = 20


@dataclass(frozen=True)
class Fact:
    """One that `holds` may be cited. Another is about another entity, or another time."""

    id: int
    statement: str
    source: str
    as_of: date | None
    entity: str
    valid_from: date | None
    last_day: date | None
    holds: bool
    for_this_question: bool = False


@dataclass(frozen=True)
class Sheet:
    """It has no date, since each product's answers may have been collected on a day of its own."""

    id: UUID
    audit: str
    entity: str
    other_names: list[str]
    language: str
    prompt: str
    answer: str
    links: list[str]
    facts: list[Fact]
    further_facts: bool
    guide: str
    suggested_drift: str
    other_language: str
    evidence: str = ""  # of an appeal
    criteria: Rubric = field(default_factory=Rubric)
    mask: Mask = field(default=str, compare=False, repr=False)

    @property
    def formatted_answer(self) -> SafeString | None:
        return readable(self.answer, self.mask)

    @property
    def answer_language(self) -> str:
        return self.other_language if self.suggested_drift == Drift.UNREQUESTED else self.language


def excerpts_of(ratings: Sequence[Rating]) -> dict[int, str]:
    """How the rated answers begin, by their keys. An erased one is missing."""
    prefetch_related_objects([one.audit for one in ratings], "entityname_set")
    disguise, rated = cache(disguise_of), {one.observation_id: one for one in ratings}
    excerpts = {}
    gold = [one.observation for one in ratings if one.observation._state.adding]
    texts = ObservationText.objects.filter(pk__in=rated).only("answer", "links")
    for text in (*texts, *(answer.text for answer in gold if hasattr(answer, "text"))):
        rating = rated[text.pk]
        # Cut after masking: half a name would not be recognised.
        answer = disguise(rating.audit).answer(rating.observation, text)
        excerpts[text.pk] = Truncator(answer[: 2 * EXCERPT]).chars(EXCERPT)
    return excerpts


def sheet_of(item: Item) -> Sheet:
    observation = item.observation
    cited = [] if item.leased_until else _cited_in(item)
    disguise = disguise_of(observation.audit)
    sheet = sheet_for(observation, disguise, item.pk, cited)
    if item.appeal_id and (text := AppealText.objects.filter(pk=item.appeal_id).first()):
        return replace(sheet, evidence=disguise.mask_for(observation)(text.evidence))
    return sheet


def _cited_in(item: Item) -> list[int | None]:
    if item.trial:
        return [rating.codes["fact_id"] for rating in item.trial.ratings.all()]
    return list(item.ratings.values_list("fact", flat=True))


def sheet_for(
    observation: Observation, disguise: Disguise, key: UUID, cited: Sequence[int | None] = ()
) -> Sheet:
    """`cited` are facts that the judge found by searching, and has cited before."""
    text, guide = _text_and_guide(observation, disguise.audit)
    audit, mask, occasion = disguise.audit, disguise.mask_for(observation), occasion_of(observation)
    entity, *other_names = disguise.entity_names(observation)
    answer = disguise.answer(observation, text)
    suggestion = suggest_drift(answer, observation.language, [MASK, *filter(None, disguise.kept)])
    facts = {fact.pk: fact for fact in islice(occasion.facts(), MOST_SHOWN)}
    if further := set(filter(None, cited)) - facts.keys():
        facts |= occasion.readable.in_bulk(further)
    return Sheet(
        id=key,
        audit=audit.code_name,
        entity=entity,
        other_names=other_names,
        language=observation.language,
        prompt=disguise.prompt(observation, text),
        answer=answer,
        links=disguise.links(observation, text),
        facts=[_shown(fact, occasion, mask) for fact in facts.values()],
        further_facts=occasion.readable.exclude(pk__in=facts).exists(),
        guide=mask(guide or audit.judging_guide),
        suggested_drift=suggestion.drift,
        other_language=suggestion.other_language,
        criteria=masked_criteria(audit.rubric, mask),
        mask=mask,
    )


def _text_and_guide(observation: Observation, audit: Audit) -> tuple[ObservationText, str]:
    guide = audit.language_set.filter(tag=observation.language).values_list("judging_guide")
    if observation._state.adding and hasattr(observation, "text"):
        return observation.text, guide.get()[0]
    texts = ObservationText.objects.annotate(guide=Subquery(guide))
    if text := texts.filter(observation=observation.pk).first():
        return text, text.guide
    raise Http404


def masked_criteria(rubric: Rubric, mask: Mask) -> Rubric:
    return Rubric(replace(one, name=mask(one.name), guide=mask(one.guide)) for one in rubric)


def search_facts(item: Item, search: str) -> list[Fact]:
    """The first that have these words, those that hold for the answer foremost."""
    observation = item.observation
    mask, occasion = disguise_of(observation.audit).mask_for(observation), occasion_of(observation)
    facts = [fact for fact in occasion.readable if has_words(search, fact.statement, fact.source)]
    facts.sort(key=lambda fact: not occasion.holds(fact))
    shown = (_shown(fact, occasion, mask) for fact in facts)
    # Again as the judge reads them, or searching for a product's name would uncover it.
    found = (fact for fact in shown if has_words(search, fact.statement, fact.source))
    return list(islice(found, MOST_FOUND))


def _shown(fact: ReferenceFact, occasion: Occasion, mask: Mask) -> Fact:
    about_another = fact.entity_id not in (None, occasion.entity)
    return Fact(
        id=fact.pk,
        statement=mask(fact.statement),
        source=mask(fact.source),
        as_of=fact.as_of,
        entity=str(fact.entity) if about_another else "",
        valid_from=fact.valid_from,
        last_day=fact.last_day,
        holds=occasion.holds(fact),
        for_this_question=occasion.question in fact.questions,
    )
