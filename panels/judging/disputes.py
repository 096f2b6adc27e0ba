"""What happens to an answer when its language runs out of judges."""

from collections.abc import Sequence

from django.db.models import Prefetch, QuerySet

from panels.core.models import User
from panels.fieldwork.models import Observation
from panels.judging.models import Rating
from panels.judging.verdicts import Stage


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
