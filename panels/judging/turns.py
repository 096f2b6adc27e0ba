"""A judge's turn at an answer: all that a write needs, read under the answer's lock."""

from dataclasses import dataclass
from typing import Any
from uuid import UUID

from django.db.models import F, OuterRef, QuerySet, Subquery
from django.utils.translation import gettext as _

from panels.audits.criteria.rubric import Rubric
from panels.audits.models import Role
from panels.core.database.prepared import prepared
from panels.core.errors import Refused
from panels.core.models import User
from panels.judging.blinding import barred_for
from panels.judging.known_answers.stand_ins import as_rating, gold_item, gold_ratings
from panels.judging.models import Declaration, Item, Rating
from panels.judging.models.known_answers import GoldRating
from panels.judging.record_rules import HAS_READ_LABELS, NOT_QUALIFIED
from panels.judging.verdicts import Plan, plans_of


@dataclass(frozen=True)
class Turn:
    item: Item
    plan: Plan
    standing: list[Rating]

    @property
    def rubric(self) -> Rubric:
        return self.item.observation.audit.rubric

    @property
    def own(self) -> list[Rating]:
        return [rating for rating in self.standing if rating.item_id == self.item.pk]


def get_item(judge: User, item_id: UUID) -> Item:
    return next(iter(_item(judge.pk, item_id)), None) or gold_item(judge, item_id)


def take_turn(judge: User, item_id: UUID) -> Turn:
    """Call this first in a transaction. The answer's row is the lock for all its judging."""
    if (item := next(iter(_item_to_write(judge.pk, item_id)), None)) is None:
        return _gold_turn(judge, item_id)
    item.judge, observation, audit = judge, item.observation, item.observation.audit
    declared = Declaration(
        languages=item.languages or {}, has_conflict=item.has_conflict, paused=item.paused
    )
    _require_fit(declared, observation.language)
    if audit.assisted and audit.observations.filter(barred_for(judge.pk), pk=observation.pk):
        raise Refused(_(HAS_READ_LABELS))
    plan = Plan(item.plan, audit.seed, audit.double_rated_share)
    if item.appeal_id:
        return Turn(item, plan, list(item.ratings.rulings()))
    # A query of its own: one that waited for a lock does not see the rows added meanwhile.
    return Turn(item, plan, standing_ratings(observation.pk))


def _gold_turn(judge: User, item_id: UUID) -> Turn:
    """It locks the declaration against other requests, and the item against an erasure."""
    trial = gold_item(judge, item_id).trial
    assert trial
    audit, language = trial.known.audit, trial.known.language
    _require_fit(audit.declarations.select_for_update(no_key=True).get(judge=judge), language)
    audit.known_answers.select_for_update(no_key=True).get(pk=trial.known_id)
    latest = gold_ratings(judge).filter(trial=trial, trial__set_aside=False).order_by("-pk")[:1]
    plan = plans_of(audit, language)[language]
    return Turn(gold_item(judge, item_id), plan, list(map(as_rating, latest)))


def _require_fit(declaration: Declaration, language: str) -> None:
    """Practice is not asked for here: whoever has an item may finish and correct it."""
    if declaration.paused:
        raise Refused(_("The audit’s lead has paused your judging."))
    if language not in declaration.qualified_for:
        raise Refused(_(NOT_QUALIFIED), rule="N24")


@prepared
def standing_ratings(observation_id: int) -> QuerySet[Rating]:
    return Rating.objects.standing().filter(observation=observation_id)


def _own_item(judge_id: int, item_id: UUID) -> QuerySet[Item]:
    return Item.objects.filter(
        pk=item_id,
        judge=judge_id,
        observation__audit__memberships__user=F("judge"),
        observation__audit__memberships__role=Role.JUDGE,
    ).select_related("observation__audit")


_item = prepared(_own_item)


class _Shared(Subquery):
    """The lock puts a rating wholly before or wholly after a conflict or a pause."""

    def as_postgresql(self, compiler: Any, connection: Any) -> Any:
        return self.as_sql(compiler, connection, template="(%(subquery)s FOR SHARE)")


@prepared
def _item_to_write(judge_id: int, item_id: UUID) -> QuerySet[Any]:
    of_item = ("leased_until", "judge", "appeal")
    of_answer = ("code", "country", "language", "origin", "recorded_by", "awaits_judges")
    settings = ("ledger", "seed", "double_rated_share", "assisted", "criteria")
    of_audit = (f"audit__{name}" for name in settings)
    declared = Declaration.objects.filter(audit=OuterRef("observation__audit"), judge=judge_id)
    return (
        _own_item(judge_id, item_id)
        .filter(observation__audit__language__tag=F("observation__language"))
        .annotate(
            languages=_Shared(declared.values("languages")),
            has_conflict=_Shared(declared.values("has_conflict")),
            paused=_Shared(declared.values("paused")),
            plan=F("observation__audit__language__judging_plan"),
        )
        .only(*of_item, *(f"observation__{f}" for f in (*of_answer, *of_audit)))
        .select_for_update(no_key=True, of=["observation"])
    )


def last_item_of(judge: User) -> UUID | None:
    """The one that they rated or corrected last, of either kind."""
    latest = max([*_last_real(judge.pk), *_last_gold(judge.pk)], default=None)
    return latest[1] if latest else None


@prepared
def _last_real(judge_id: int) -> QuerySet[Any, Any]:
    return Rating.objects.filter(judge=judge_id).order_by("-pk").values_list("made_at", "item")[:1]


@prepared
def _last_gold(judge_id: int) -> QuerySet[Any, Any]:
    own = GoldRating.objects.filter(trial__judge=judge_id)
    return own.order_by("-pk").values_list("made_at", "trial")[:1]
