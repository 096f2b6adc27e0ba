"""What happens to an answer when its language runs out of judges."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple
from uuid import UUID

from django.db.models import Exists, OuterRef, Prefetch, QuerySet

from panels.core.models import User
from panels.fieldwork.models import Observation
from panels.judging.judges import judges_by_language, serving
from panels.judging.models import Rating
from panels.judging.verdicts import Stage


class Dispute(NamedTuple):
    item: UUID
    audit: str
    language: str
    partner: str
    your_turn: bool


def disputes_of(judge: User) -> Iterator[Dispute]:
    """The answers on which this judge has to reach a consensus with another."""
    for declaration in serving().filter(judge=judge).select_related("audit"):
        audit = declaration.audit
        judges = judges_by_language(audit)
        own = Rating.objects.filter(judge=judge, audit=audit)
        others = Rating.objects.filter(observation=OuterRef("pk")).exclude(judge=judge)
        answers = Observation.objects.filter(
            Exists(others), pk__in=own.values("observation"), awaits_judges=True
        )
        for answer in with_standing(answers.order_by("pk")):
            standing = list(answer.ratings.all())
            if partner := partner_in_consensus(answer, standing, judges[answer.language], judge):
                item = next(r.item_id for r in standing if r.judge_id == judge.pk and r.item_id)
                last = standing[-1]
                spoke_last = last.stage == Stage.CONSENSUS and last.judge_id == judge.pk
                yield Dispute(item, audit.code_name, answer.language, partner.name, not spoke_last)


def with_standing(observations: QuerySet[Observation]) -> QuerySet[Observation]:
    """Makes `observation.ratings.all()` the standing ratings only."""
    return observations.prefetch_related(Prefetch("ratings", Rating.objects.standing()))


def fresh_judges(
    observation: Observation, standing: Sequence[Rating], judges: Sequence[User]
) -> list[User]:
    """Those of the language's judges who neither captured the answer nor have rated it."""
    used = {rating.judge_id for rating in standing}
    if observation.origin != Observation.Origin.IMPORT:
        used.add(observation.recorded_by_id)
    return [judge for judge in judges if judge.pk not in used]


def consensus_pair(
    observation: Observation, standing: Sequence[Rating], judges: Sequence[User]
) -> list[User]:
    """The two judges who must agree, because they differ and no third exists; else nobody."""
    raters = {rating.judge_id for rating in standing if rating.stage == Stage.FIRST}
    pair = [judge for judge in judges if judge.pk in raters]
    stuck = observation.awaits_judges and not fresh_judges(observation, standing, judges)
    return pair if stuck and len(pair) == 2 else []


def partner_in_consensus(
    observation: Observation, standing: Sequence[Rating], judges: Sequence[User], judge: User
) -> User | None:
    pair = consensus_pair(observation, standing, judges)
    return pair[1 - pair.index(judge)] if judge in pair else None


def has_a_way_on(observation: Observation, judges: Sequence[User]) -> bool:
    """Whether these judges can still complete it. The observation comes from `with_standing`."""
    standing = list(observation.ratings.all())
    return bool(
        fresh_judges(observation, standing, judges) or consensus_pair(observation, standing, judges)
    )
