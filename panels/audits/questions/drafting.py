"""Changing and removing one product, entity or question of a draft."""

from collections import defaultdict
from collections.abc import Mapping

from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from panels.audits.design import drafts
from panels.audits.design.prompts import store_prompt
from panels.audits.facts.actions import follow_question
from panels.audits.models import Audit, DesignRecord, Entity, Product, Prompt, PromptText
from panels.audits.questions.wordings import Question, faults_of, settled, tidy
from panels.core import editing
from panels.core.models import Editable, User
from panels.tables.faults import translated
from panels.tables.spelling import fold

FIELDS = {"question": "name"}  # where a record's field is not named as its column


def save_subject(subject: Product | Entity, *, actor: User) -> None:
    with drafts.designing(subject.audit, str(subject._meta.model_name), actor=actor):
        _require_own_name(subject)
        editing.save(subject, actor=actor)


def remove_product(product: Product, *, actor: User) -> None:
    with drafts.designing(product.audit, "product", actor=actor):
        for record in (*only_for_product(product), product):
            editing.delete(record, actor=actor)


def only_for_product(product: Product) -> list[Editable]:
    return [*product.model_choices.all(), *product.audit.connections.filter(product=product)]


def remove_entity(entity: Entity, *, actor: User) -> None:
    with drafts.designing(entity.audit, "entity", actor=actor):
        editing.delete_all(list(entity.facts.all()), actor=actor)
        _remove_questions(entity.audit, entity.questions.all(), actor)
        editing.delete(entity, actor=actor)


def only_about(entity: Entity) -> list[DesignRecord]:
    return [*entity.questions.all(), *entity.facts.all()]


def save_question(prompt: Prompt, *, wordings: Mapping[str, str], actor: User) -> None:
    """`wordings` is by language. An empty one is removed, and one left out stays as it is."""
    with drafts.designing(prompt.audit, "prompt", actor=actor) as audit:
        _require_own_name(prompt)
        typed = {tag: tidy(text) for tag, text in wordings.items()}
        kept = dict(audit.prompttext_set.filter(prompt=prompt.pk).values_list("language", "text"))
        entities = {entity.name: entity for entity in audit.entities.all()}
        about = prompt.entity.name if prompt.entity else ""
        given = Question(prompt.name, kept | typed, prompt.topic, about, prompt.is_open)
        question = settled(given, None, list(entities))
        faults = defaultdict(list)
        for column, tag, remedy in faults_of(question, list(entities)):
            field = f"wording-{tag}" if tag else FIELDS.get(column, column)
            faults[field].append(translated(remedy, _))
        if faults:
            raise ValidationError(dict(faults))
        if not question.wordings:
            raise ValidationError(_("Word it in at least one language."))
        prompt.entity = entities.get(question.entity)
        if prompt.pk is None:
            prompt.position = Prompt.next_position(audit)
        store_prompt(prompt, typed, actor)


def remove_all_questions(audit: Audit, *, actor: User) -> None:
    with drafts.designing(audit, "prompt", actor=actor):
        _remove_questions(audit, audit.prompt_set.all(), actor)


def _remove_questions(audit: Audit, questions: QuerySet[Prompt], actor: User) -> None:
    listed = audit.referencefact_set.values_list("questions", flat=True)
    with_facts = {name for names in listed for name in names}
    for name in with_facts.intersection(question.name for question in questions):
        follow_question(audit, name, None, actor)
    editing.delete_all(list(PromptText.objects.filter(prompt__in=questions)), actor=actor)
    editing.delete_all(list(questions), actor=actor)


def _require_own_name(record: Product | Entity | Prompt) -> None:
    others = type(record)._default_manager.filter(audit=record.audit).exclude(pk=record.pk)
    if fold(record.name) in map(fold, others.values_list("name", flat=True)):
        message = _("“%(name)s” is listed already.") % {"name": record.name[:60]}
        raise ValidationError({"name": message})
