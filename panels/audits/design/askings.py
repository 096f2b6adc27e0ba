"""What a question audit puts to each of its products in a wave."""

from typing import NamedTuple

from panels.audits.models import Audit, Entity, Language, Prompt
from panels.audits.models.content import PLACEHOLDER


class Asking(NamedTuple):
    """One question in one language, about one entity. An open question is about none."""

    question: Prompt
    entity: Entity | None
    language: Language
    wording: str
    repeats: int


def askings(audit: Audit, wave: int) -> list[Asking]:
    """A question is not asked in a language in which it has no wording."""
    entities = list(audit.entities.filter(from_wave__lte=wave))
    languages = {one.tag: one for one in audit.language_set.filter(from_wave__lte=wave)}
    questions = audit.prompt_set.filter(from_wave__lte=wave).in_bulk()
    texts = audit.prompttext_set.filter(from_wave__lte=wave).order_by("prompt__position", "pk")
    return [
        Asking(
            questions[question],
            entity,
            languages[tag],
            text.replace(PLACEHOLDER, entity.name) if entity else text,
            languages[tag].repeats or audit.repeats,
        )
        for question, tag, text in texts.values_list("prompt", "language", "text")
        if question in questions and tag in languages
        for entity in _asked_about(questions[question], entities)
    ]


def _asked_about(question: Prompt, entities: list[Entity]) -> list[Entity | None]:
    if question.is_open:
        return [None]
    return [entity for entity in entities if question.entity_id in (None, entity.pk)]
