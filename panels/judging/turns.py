"""A judge's turn at an answer: all that a write needs, read under the answer's lock."""

from dataclasses import dataclass
from functools import cache
from typing import Any
from uuid import UUID

from django.db.models import F, QuerySet
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from panels.audits.models import Role
from panels.core.errors import Refused
from panels.core.models import User
from panels.judging.models import Declaration, Item, Rating
from panels.judging.verdicts import Plan


@dataclass(frozen=True)
class Turn:
    item: Item
    plan: Plan
    standing: list[Rating]

    @property
    def own(self) -> list[Rating]:
        return [rating for rating in self.standing if rating.item_id == self.item.pk]


def get_item(judge: User, item_id: UUID) -> Item:
    return get_object_or_404(_items(), pk=item_id, judge=judge)


def take_turn(judge: User, item_id: UUID) -> Turn:
    """Call this first in a transaction. The answer's row is the lock for all its judging."""
    item = get_object_or_404(_items_to_write(), pk=item_id, judge=judge)
    item.judge, observation, audit = judge, item.observation, item.observation.audit
    declared = Declaration(languages=item.languages, has_conflict=item.has_conflict)
    if observation.language not in declared.qualified_for:
        raise Refused(
            _("Only a judge who is proficient in the language and has no conflict may rate this."),
            rule="N24",
        )
    plan = Plan(item.plan, audit.seed, audit.double_rated_share)
    # A query of its own: one that waited for a lock does not see the rows added meanwhile.
    return Turn(item, plan, list(_standing().filter(observation=observation)))


# Building these queries costs more than running them, so each is built once, and never evaluated.
@cache
def _items() -> QuerySet[Item]:
    return Item.objects.filter(
        observation__audit__memberships__user=F("judge"),
        observation__audit__memberships__role=Role.JUDGE,
    ).select_related("observation__audit")


@cache
def _items_to_write() -> QuerySet[Any]:
    of_answer = ("code", "country", "language", "origin", "recorded_by", "awaits_judges")
    of_audit = ("audit__ledger", "audit__seed", "audit__double_rated_share")
    return (
        _items()
        .filter(
            observation__audit__declarations__judge=F("judge"),
            observation__audit__language__tag=F("observation__language"),
        )
        .annotate(
            languages=F("observation__audit__declarations__languages"),
            has_conflict=F("observation__audit__declarations__has_conflict"),
            plan=F("observation__audit__language__judging_plan"),
        )
        .only("leased_until", "judge", *(f"observation__{f}" for f in (*of_answer, *of_audit)))
        .select_for_update(no_key=True, of=["observation"])
    )


@cache
def _standing() -> QuerySet[Rating]:
    return Rating.objects.standing()
