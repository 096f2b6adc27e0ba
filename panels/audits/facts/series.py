"""How a new fact joins a frozen one: it corrects a wrong one, or follows one that changed."""

from collections import defaultdict
from collections.abc import Iterable

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from panels.audits.facts.actions import CONTENT, LIMITS
from panels.audits.models import ReferenceFact


class Series:
    """An audit's standing facts, which new ones join one by one before they are stored."""

    def __init__(self, standing: Iterable[ReferenceFact]) -> None:
        self.standing = {fact.pk: fact for fact in standing}
        self.rows: dict[int, list[ReferenceFact]] = defaultdict(list)
        for fact in self.standing.values():
            self.rows[fact.series_id or fact.pk].append(fact)

    def correct(self, wrong_id: int, fact: ReferenceFact) -> None:
        wrong = self._get(wrong_id, "supersedes")
        if wording_of(fact) == wording_of(wrong):
            message = _("This is the same as the present fact, so there is nothing to amend.")
            raise ValidationError({"statement": message})
        first = wrong.series_id or wrong.pk
        self.rows[first].remove(self.standing.pop(wrong_id))
        fact.supersedes_id = wrong_id
        if self.rows[first]:
            self._join(first, fact)

    def follow(self, earlier_id: int, fact: ReferenceFact) -> None:
        earlier = self._get(earlier_id, "follows")
        if not fact.valid_from or (earlier.valid_from and fact.valid_from <= earlier.valid_from):
            message = _("Give the day of the change. It must be after the earlier fact began.")
            raise ValidationError({"valid_from": message})
        if fact.scope != earlier.scope:
            raise ValidationError(
                _("A fact that changed keeps its entity, questions, country and language.")
            )
        if fact.statement.split() == earlier.statement.split():
            message = _("This is the same as the present fact, so there is nothing to amend.")
            raise ValidationError({"statement": message})
        self._join(earlier.series_id or earlier.pk, fact)

    def _get(self, key: int, field: str) -> ReferenceFact:
        if key not in self.standing:
            raise ValidationError({field: _("Choose a fact that is still in force.")})
        return self.standing[key]

    def _join(self, first: int, fact: ReferenceFact) -> None:
        if any(other.valid_from == fact.valid_from for other in self.rows[first]):
            message = _("Another version of this fact begins on that day. Correct that one.")
            raise ValidationError({"valid_from": message})
        fact.series_id = first
        self.rows[first].append(fact)


def wording_of(fact: ReferenceFact) -> list[list[str]]:
    return [str(getattr(fact, name)).split() for name in (*CONTENT, *LIMITS, "entity_id")]
