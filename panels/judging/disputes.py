"""What happens to an answer when its language runs out of judges."""

from collections.abc import Collection, Sequence
from typing import Any, NamedTuple
from uuid import UUID

from django.db.models import Exists, F, OuterRef, QuerySet

from panels.core.models import User
from panels.fieldwork.models import Observation
from panels.judging.judges import judges_by_audit
from panels.judging.models import Item, LabelReading, Rating, Waiver
from panels.judging.models.rating import with_standing
from panels.judging.verdicts import Stage


class Dispute(NamedTuple):
    item: UUID
    reference: str
    audit: str
    language: str
    partner: str
    your_turn: bool


class Bench:
    """These audits' judges. One who has read a wave's labels is none for it, unless waived."""

    def __init__(self, audits: Collection[int]) -> None:
        self._qualified = judges_by_audit(audits)
        waived = Waiver.objects.filter(audit=OuterRef("audit"), wave=OuterRef("wave"))
        readings = LabelReading.objects.filter(~Exists(waived), audit__in=audits)
        self._barred = set(readings.values_list("audit", "wave", "language", "reader"))

    def of(self, answer: Observation) -> list[User]:
        return [
            judge
            for judge in self._qualified[answer.audit_id][answer.language]
            if (answer.audit_id, answer.wave, answer.language, judge.pk) not in self._barred
        ]


def disputes_of(judge: User) -> list[Dispute]:
    """The answers on which this judge has to reach a consensus with another."""
    return _disputes(judge, Rating.objects.filter(judge=judge))


def dispute_over(item: Item) -> Dispute | None:
    return next(iter(_disputes(item.judge, item.ratings.all())), None)


def _disputes(judge: User, own: QuerySet[Rating]) -> list[Dispute]:
    others = Rating.objects.filter(observation=OuterRef("pk")).exclude(judge=judge)
    rated = Observation.objects.filter(pk__in=own.values("observation"), awaits_judges=True)
    unsettled = rated.filter(Exists(others)).annotate(code_name=F("audit__code_name"))
    answers: list[Any] = list(with_standing(unsettled).prefetch_related("hand_backs"))
    bench = Bench({answer.audit_id for answer in answers})
    disputes = []
    for answer in answers:
        standing = list(answer.ratings.all())
        if partner := partner_in_consensus(answer, standing, bench.of(answer), judge):
            items = {rating.judge_id: rating.item_id for rating in standing}
            last = standing[-1]
            disputes.append(
                Dispute(
                    item=items[judge.pk],
                    reference=_reference(items[judge.pk], items[partner.pk]),
                    audit=answer.code_name,
                    language=answer.language,
                    partner=partner.name,
                    your_turn=last.stage != Stage.CONSENSUS or last.judge_id != judge.pk,
                )
            )
    return sorted(disputes)  # by their random ids: the answers' own may follow the product


def _reference(item: UUID, other: UUID) -> str:
    """What the two can call the answer when they talk, since each knows it by another id."""
    return f"{(item.int ^ other.int) % 10**4:04}"


def fresh_judges(
    observation: Observation, standing: Sequence[Rating], judges: Sequence[User]
) -> list[User]:
    """The language's judges who have not captured the answer, rated it or handed it back."""
    imported = observation.origin == Observation.Origin.IMPORT
    declined = {one.judge_id for one in observation.hand_backs.all()}
    return [
        judge
        for judge in judges
        if (imported or judge.pk != observation.recorded_by_id)
        and judge.pk not in declined
        and not any(rating.is_by(judge) for rating in standing)
    ]


def consensus_pair(
    observation: Observation, standing: Sequence[Rating], judges: Sequence[User]
) -> list[User]:
    """The two judges who must agree, because they differ and no third exists; else nobody."""
    raters = {rating.judge_id for rating in standing if rating.stage != Stage.CONSENSUS}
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
