"""Who hears a vendor's or an entity's dispute. The ruling is a rating that enters no verdict."""

from collections.abc import Set
from datetime import timedelta
from random import SystemRandom
from typing import Any

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from panels.audits.models import Audit, Membership, Role
from panels.core.models import User
from panels.fieldwork.models import Observation
from panels.judging.judges import judges_by_language
from panels.judging.models import Appeal, HandBack, Item, Rating, Trial


def has_appeals(judge: User) -> bool:
    """Quick to ask, and nearly always no."""
    return Appeal.objects.filter(audit__declarations__judge=judge).exists()


def appeals_for(judge: User, qualified: Set[tuple[int, str]]) -> list[int]:
    """Those that the judge could hear now, given the audits and languages that they may rate."""
    fresh = _fresh_to(judge).filter(audit__in={audit for audit, _tag in qualified})
    rows = fresh.values_list("pk", "audit", "observation__language")
    return [key for key, audit, tag in rows if (audit, tag) in qualified]


def without_a_judge(audit: Audit) -> list[int]:
    """The waiting appeals that nobody on the team can hear."""
    waiting = set(audit.appeals.waiting().values_list("pk", flat=True))
    qualified: dict[User, set[tuple[int, str]]] = {}
    for tag, judges in judges_by_language(audit).items() if waiting else ():
        for judge in judges:
            qualified.setdefault(judge, set()).add((audit.pk, tag))
    return sorted(waiting.difference(*(appeals_for(*one) for one in qualified.items())))


def next_appeal(judge: User, qualified: Set[tuple[int, str]], lease: timedelta) -> Item | None:
    """A judge first finishes the item that they have open."""
    keys = appeals_for(judge, qualified)
    SystemRandom().shuffle(keys)
    open_items = Item.objects.filter(
        Q(appeal__in=keys) | Q(appeal=None, observation__awaits_judges=True),
        judge=judge,
        leased_until__gt=timezone.now(),
    )
    if keys and (held := open_items.order_by("-leased_until").first()):
        keys = [held.appeal_id] if held.appeal_id else []
    return next(filter(None, (_lease(key, judge, lease) for key in keys)), None)


def is_waiting(appeal: int) -> bool:
    """Lock its answer first."""
    return Appeal.objects.filter(pk=appeal).waiting().exists()


def _fresh_to(judge: User) -> QuerySet[Any]:
    """Whoever has had another role in the audit could read its answers, and who disputed them."""
    answer = OuterRef("observation")
    rated = Rating.objects.by(judge).filter(observation=answer)
    handed = Item.objects.filter(judge=judge, observation=answer).exclude(appeal=OuterRef("pk"))
    roles = Membership.history.filter(user=judge, audit=OuterRef("audit")).exclude(role=Role.JUDGE)
    tried = Trial.objects.filter(judge=judge, known__source=answer)
    declined = HandBack.objects.filter(judge=judge, observation=answer)
    return Appeal.objects.waiting().filter(
        *(~Exists(one) for one in (rated, handed, declined, tried, roles))
    )


@transaction.atomic
def _lease(key: int, judge: User, lease: timedelta) -> Item | None:
    answers = Observation.objects.select_for_update(no_key=True, of=["self"])
    answer, now = answers.get(appeals=key), timezone.now()
    others = Item.objects.filter(appeal=key, leased_until__gt=now).exclude(judge=judge)
    if others.exists() or not _fresh_to(judge).filter(pk=key).exists():
        return None
    leased = {"leased_until": now + lease}
    return Item.objects.update_or_create(leased, appeal_id=key, judge=judge, observation=answer)[0]
