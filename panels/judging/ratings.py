"""What a judge writes: a rating, a correction of it, or their half of a consensus."""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Self
from uuid import UUID

from django.core.exceptions import ValidationError
from django.db import transaction
from django.http import Http404
from django.utils import timezone
from django.utils.translation import gettext as _

from panels.audits.criteria.rubric import Levels, Rubric, read, written
from panels.audits.permissions import Permission, audits_for
from panels.core.database.prepared import insert, update
from panels.core.errors import Refused
from panels.core.models import User
from panels.core.record_rules import enforce
from panels.fieldwork.models import Observation, ObservationText
from panels.judging.appeals import is_waiting
from panels.judging.disputes import Bench, partner_in_consensus
from panels.judging.facts import occasion_of
from panels.judging.known_answers.stand_ins import keep
from panels.judging.models import EarlyVerdict, Rating, RatingText
from panels.judging.models.rating import RULING, Ratings
from panels.judging.queue import has_seat
from panels.judging.record_rules import RATING_RULES, level_faults
from panels.judging.stored_verdicts import verdict_fields
from panels.judging.turns import Turn, take_turn
from panels.judging.verdicts import Mark, Stage, last_word
from panels.method.digests import digest


@dataclass(frozen=True)
class Assessment:
    outcome: str = ""  # It may follow from the levels.
    drift: str = ""
    error: str = ""
    other_errors: Sequence[str] = ()
    fact: int | None = None
    claim: str = ""
    note: str = ""
    reason: str = ""
    levels: Levels = field(default_factory=dict)

    @classmethod
    def of(cls, rating: Rating) -> Self:
        text = rating.words
        return cls(
            outcome=rating.outcome,
            drift=rating.drift,
            error=rating.error,
            other_errors=rating.other_errors,
            fact=rating.fact_id,
            claim=text.claim,
            note=text.note,
            reason=text.reason,
            levels=read(rating.levels),
        )

    def under(self, rubric: Rubric) -> Self:
        """With what follows from its levels, where the judge left that empty."""
        outcome, error = rubric.completed(self.levels, self.outcome, self.error)
        return replace(self, outcome=outcome, error=error)

    @property
    def codes(self) -> dict[str, object]:
        levels = written(self.levels)
        return {
            **({"levels": levels} if levels else {}),
            "outcome": self.outcome,
            "drift": self.drift,
            "error": self.error,
            "other_errors": sorted(set(self.other_errors) - {self.error}),
            "fact_id": self.fact,
        }

    @property
    def texts(self) -> dict[str, str]:
        return {"claim": self.claim, "note": self.note, "reason": self.reason}


def ratings_by(judge: User) -> Ratings:
    own = Rating.objects.filter(judge=judge, audit__in=audits_for(judge, Permission.JUDGE))
    return own.select_related("audit", "observation", "text")


@transaction.atomic
def rate(item_id: UUID, assessment: Assessment, *, actor: User) -> Rating:
    """Rate a leased item. Sending the same again gives the same rating."""
    turn = take_turn(actor, item_id)
    assessment = assessment.under(turn.rubric)
    if turn.own:
        if repeated := next((rating for rating in turn.own if _says(rating, assessment)), None):
            return repeated
        raise Refused(_("You have already rated this answer. Correct it under Your ratings."))
    if not _is_wanted(turn):
        raise Refused(_("This answer no longer needs your rating."))
    if turn.item.trial:
        return _store(turn, assessment, Stage.FIRST)
    if not update(turn.item, leased_until=None):
        raise Http404  # an erasure or an amendment withdrew it while this waited for the lock
    if turn.item.appeal_id:
        return _store(turn, assessment, RULING)
    return _store(turn, assessment, Stage.FIRST if len(turn.standing) < 2 else Stage.THIRD)


@transaction.atomic
def correct(item_id: UUID, assessment: Assessment, *, actor: User) -> Rating:
    """Replace the judge's latest rating of the item. The verdict follows."""
    turn = take_turn(actor, item_id)
    latest, assessment = _latest(turn), assessment.under(turn.rubric)
    if _says(latest, assessment):
        return latest
    return _revise(turn, assessment, latest.stage, latest)


@transaction.atomic
def agree(item_id: UUID, assessment: Assessment, *, actor: User) -> Rating:
    """Record what two judges agreed on. It holds once both have recorded the same."""
    turn = take_turn(actor, item_id)
    latest, observation = _latest(turn), turn.item.observation
    assessment = assessment.under(turn.rubric)
    earlier = latest if latest.stage == Stage.CONSENSUS else None
    if earlier and _says(earlier, assessment):
        return earlier
    judges = Bench([observation.audit_id]).of(observation)
    if not partner_in_consensus(observation, turn.standing, judges, actor):
        raise Refused(_("This answer needs no consensus."))
    return _revise(turn, assessment, Stage.CONSENSUS, earlier)


def _is_wanted(turn: Turn) -> bool:
    """A lease keeps the judge's seat. Once it has run out, the seat may still be free."""
    item = turn.item
    if item.trial:
        return bool(item.leased_until)
    if item.appeal_id:
        return bool(item.leased_until) and is_waiting(item.appeal_id)
    if item.leased_until is None or not item.observation.awaits_judges:
        return False
    if any(rating.is_by(item.judge) for rating in turn.standing):  # imported meanwhile
        return False
    leased = item.leased_until > timezone.now()
    return leased or has_seat(item.observation, item.judge, turn.plan, turn.standing)


def _latest(turn: Turn) -> Rating:
    if not turn.own:
        raise Refused(_("You have no rating of this answer that still counts."))
    return turn.own[-1]


def _says(rating: Rating, assessment: Assessment) -> bool:
    stored = Assessment.of(rating)
    return (stored.codes, stored.texts) == (assessment.codes, assessment.texts)


def _revise(turn: Turn, assessment: Assessment, stage: str, replaces: Rating | None) -> Rating:
    answer = turn.item.observation
    stored = ObservationText.objects.filter(observation=answer.pk)
    if not (hasattr(answer, "text") if turn.item.trial else stored.exists()):
        raise Refused(_("This answer was erased, so its ratings can no longer change."))
    return _store(turn, assessment, stage, replaces)


def _store(
    turn: Turn, assessment: Assessment, stage: str, replaces: Rating | None = None
) -> Rating:
    item, observation = turn.item, turn.item.observation
    validate(assessment, observation, needs_reason=bool(replaces) or stage == Stage.CONSENSUS)
    if item.trial:
        return keep(item.trial, assessment.codes, assessment.texts)
    salt = secrets.token_hex(16) if any(assessment.texts.values()) else ""
    rating = Rating(
        audit=observation.audit,
        observation=observation,
        judge=item.judge,
        judge_label=f"judge-{item.judge_id}",
        item=item,
        stage=stage,
        replaces=replaces,
        digest=salt and digest(assessment.texts, salt),
        failed=written(turn.rubric.failed(assessment.levels)),
        **assessment.codes,
    )
    insert(rating)
    if salt:
        insert(RatingText(rating=rating, salt=salt, **assessment.texts))
    if stage != RULING:
        _settle(turn, [each.mark for each in (*turn.standing, rating) if each != replaces])
    observation.audit.log("rating.made", actor=item.judge, rating=rating.pk, digest=seal_of(rating))
    return rating


def _settle(turn: Turn, marks: Sequence[Mark]) -> None:
    observation = turn.item.observation
    verdict = turn.plan.verdict(observation.code, marks)
    if not observation.awaits_judges:
        early = EarlyVerdict.objects.filter(observation=observation)
        if verdict:
            early.delete()
        elif early.exists():  # Its judging was ended, and a correction does not start it again.
            verdict = last_word(marks)
    if verdict or not observation.awaits_judges:
        update(observation, **verdict_fields(verdict))


def seal_of(rating: Rating) -> str:
    """The ledger must give away no outcome and no dispute. The item's random id is the salt."""
    assert rating.item_id
    codes = Assessment(
        rating.outcome,
        rating.drift,
        rating.error,
        rating.other_errors,
        rating.fact_id,
        levels=read(rating.levels),
    ).codes
    return digest([rating.observation.code, codes, rating.digest], rating.item_id.hex)


def validate(assessment: Assessment, observation: Observation, *, needs_reason: bool) -> None:
    if faults := level_faults(observation.audit.rubric, assessment.levels, assessment.outcome):
        raise ValidationError(faults)
    enforce(RATING_RULES, vars(assessment) | {"needs_reason": needs_reason})
    if assessment.fact and not occasion_of(observation).may_cite(assessment.fact):
        raise ValidationError({"fact": _("Choose a fact that holds for this answer.")})
