"""A draft's facts in bulk, and what follows for them when its questions change."""

from collections.abc import Mapping, Sequence

from panels.audits.models import Audit, Entity, ReferenceFact
from panels.core import editing
from panels.core.models import User

CONTENT = ("statement", "source", "as_of", "questions", "valid_from", "valid_until")
LIMITS = ("country", "language")


def store_facts(audit: Audit, facts: Sequence[ReferenceFact], *, actor: User) -> None:
    """Store what `read_facts` found new or changed, while `designing`."""
    editing.update_all([fact for fact in facts if fact.pk], CONTENT, actor=actor)
    editing.create_all([fact for fact in facts if not fact.pk], actor=actor)


def facts_only_for(audit: Audit, question: str) -> list[ReferenceFact]:
    """Without their one question they would hold for all, so they go with it."""
    tied = ReferenceFact.objects.filter(audit=audit).tied_to(question)
    return [fact for fact in tied if fact.questions == [question]]


def follow_question(audit: Audit, old: str, new: str | None, actor: User) -> None:
    """A question was renamed, or with no new name removed. Call it while `designing`."""
    if new == old:
        return
    if new is None:
        editing.delete_all(facts_only_for(audit, old), actor=actor)
    tied = list(ReferenceFact.objects.filter(audit=audit).tied_to(old))
    for fact in tied:
        fact.questions = sorted(filter(None, {*fact.questions, new} - {old}))
    editing.update_all(tied, ["questions"], actor=actor)


def unsaved_twin(fact: ReferenceFact) -> ReferenceFact:
    said = {name: getattr(fact, name) for name in (*CONTENT, *LIMITS)}
    return ReferenceFact(audit_id=fact.audit_id, entity_id=fact.entity_id, **said)


def copies_of(source: Audit, entities: Mapping[int, Entity]) -> list[ReferenceFact]:
    """The standing facts, for a new draft. `entities` are its own, by their originals' keys."""
    copies = []
    for fact in ReferenceFact.objects.filter(audit=source).standing().with_periods():
        twin = unsaved_twin(fact)
        twin.entity = entities[fact.entity_id] if fact.entity_id else None
        twin.valid_until = fact.last_day
        copies.append(twin)
    return copies
