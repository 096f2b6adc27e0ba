"""Whether an observation followed the protocol. An invalid one is kept, and is still judged."""

from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.utils.translation import gettext as _

from panels.audits import policies
from panels.audits.models import Audit, Role
from panels.audits.permissions import Permission, require
from panels.core.errors import Conflict, Refused
from panels.core.models import Job, User
from panels.fieldwork import slots
from panels.fieldwork.duplicates import rivals, stand_in, standing
from panels.fieldwork.models import Observation, ValidityCheck, ValidityNote
from panels.method.vocabulary import Invalidity

Result = ValidityCheck.Result


def waiting_requests(audit: Audit) -> QuerySet[ValidityCheck]:
    return audit.validity_checks.filter(result=Result.REQUESTED, decision=None)


def marked_as_duplicates() -> QuerySet[ValidityCheck]:
    """By a person, and not by the site because an earlier answer of the slot stands."""
    applied = ValidityCheck.objects.filter(result=Result.APPLIED, reason=Invalidity.DUPLICATE)
    return applied.exclude(made_by=None)


def revision_of(observation: Observation) -> int:
    return observation.validity_checks.count()


@transaction.atomic
def check_validity(
    observation: Observation,
    reason: str,
    *,
    note: str = "",
    revision: int | None = None,
    actor: User,
) -> ValidityCheck:
    """Find an observation invalid for a protocol `reason`, or valid if that is empty.

    After a verdict a change is only requested, unless the audit has no other reviewer.
    `revision` is the one that the checker saw, so that they undo no finding unseen.
    """
    require(actor, Permission.READ_FIELDWORK, observation.audit)
    if reason and reason not in set(Invalidity):
        raise Refused(
            _("Only a breach of the protocol makes an observation invalid. No answer does."),
            rule="N32",
        )
    observation = _lock(observation, reason)
    if revision is not None and reason != observation.invalid:
        present = revision_of(observation)
        if present != revision:
            raise Conflict(present)
    if waiting_requests(observation.audit).filter(observation=observation).exists():
        raise Refused(_("A request about this observation already waits for a reviewer."))
    check = _new_check(observation, reason, actor)
    if reason == observation.invalid:
        check.result = Result.CONFIRMED
    elif check.after_verdict and _has_other_reviewer(observation.audit, actor):
        check.result = Result.REQUESTED
    elif check.after_verdict:
        check.independent = False
    return _store(check, note)


@transaction.atomic
def decide_request(
    request: ValidityCheck, *, approve: bool, note: str = "", actor: User
) -> ValidityCheck:
    require(actor, Permission.REVIEW, request.audit)
    observation = _lock(request.observation, request.reason)
    if not waiting_requests(request.audit).filter(pk=request.pk).exists():
        raise Refused(_("This request has been decided."))
    independent = actor != request.made_by
    if approve and not independent and _has_other_reviewer(request.audit, actor):
        raise Refused(_("Another reviewer must approve your own request."), rule="N32")
    check = _new_check(observation, request.reason, actor)
    check.request, check.independent, check.after_verdict = request, independent, True
    if not approve:
        check.result = Result.DECLINED
    return _store(check, note)


def set_spares_aside(job: Job) -> dict[str, Any]:
    """The job that an upgrade leaves: of a slot's answers to a prompt, only the first counts."""
    later = Observation.objects.filter(slot__turn__gt=0, invalid="").order_by("audit", "code")
    for found in list(later):
        with transaction.atomic():
            answer = _lock(found, Invalidity.DUPLICATE)
            if not answer.invalid and standing(rivals(answer).filter(code__lt=answer.code)):
                _log(_mark_spare(answer, Invalidity.DUPLICATE, None))
    return {}


def _lock(observation: Observation, reason: str) -> Observation:
    """The slot first, as in a capture. The observation's own lock orders this with its verdict."""
    if observation.invalid and not reason:
        policies.lock(observation.audit)  # An import may be storing its stand-in.
    slot = slots.lock(observation.slot_id) if observation.slot_id else None
    stored = Observation.objects.select_for_update(no_key=True).get(pk=observation.pk)
    stored.slot = slot
    return stored


def _new_check(observation: Observation, reason: str, actor: User | None) -> ValidityCheck:
    return ValidityCheck(
        audit=observation.audit,
        observation=observation,
        reason=reason,
        result=Result.APPLIED,
        after_verdict=_is_outcome_known(observation),
        made_by=actor,
    )


def _is_outcome_known(observation: Observation) -> bool:
    """A model's label, once it can be read, tempts to remove an answer just as a verdict does."""
    audit, wave = observation.audit, observation.wave
    if observation.outcome or observation.verdict_withdrawn:
        return True
    return hasattr(observation, "label") and (
        audit.draws.filter(wave=wave).exists()
        or audit.labelreadings.filter(wave=wave, language=observation.language).exists()
    )


def _has_other_reviewer(audit: Audit, actor: User) -> bool:
    reviewers = audit.memberships.filter(role=Role.REVIEWER, user__is_active=True)
    return reviewers.exclude(user=actor).exists()


def _store(check: ValidityCheck, note: str) -> ValidityCheck:
    observation = check.observation
    assert check.made_by
    returns = observation.invalid and not check.reason and check.result != Result.DECLINED
    if returns and (other := stand_in(observation)):
        message = _("%(id)s has taken this answer’s place. Mark that one invalid first.")
        raise Refused(message % {"id": other})
    check.save()
    if note:
        if observation.erased_at:
            raise ValidationError({"note": _("This answer was erased, so no note is kept.")})
        row = ValidityNote(validity_check=check, text=note)
        row.full_clean()
        row.save(force_insert=True)
    observation.awaits_check = False
    if check.result == Result.APPLIED:
        observation.invalid = check.reason
    observation.save(update_fields=["invalid", "awaits_check"])
    stepped_in = None
    if check.result == Result.APPLIED and check.reason and (slot := observation.slot):
        if observation.rank == slot.turn:
            slots.call_reserve(slot, check.reason, actor=check.made_by)
        stepped_in = _bring_in_spare(observation, check.made_by)
    _log(check)
    if stepped_in:
        _log(stepped_in)
    return check


def _bring_in_spare(removed: Observation, actor: User) -> ValidityCheck | None:
    """A reserve's answer that was a duplicate only because the removed one stood."""
    spares = rivals(removed).filter(invalid=Invalidity.DUPLICATE)
    spare = spares.exclude(
        Exists(marked_as_duplicates().filter(observation=OuterRef("pk")))
    ).first()
    return _mark_spare(spare, "", actor) if spare and not stand_in(spare) else None


def _mark_spare(spare: Observation, reason: str, actor: User | None) -> ValidityCheck:
    """Nobody has looked at it, so a participant's own waits for a check while it counts."""
    check = _new_check(spare, reason, actor)
    check.save()
    spare.invalid = reason
    spare.awaits_check = not reason and spare.recorded_by_id is None and not spare.erased_at
    spare.save(update_fields=["invalid", "awaits_check"])
    return check


def _log(check: ValidityCheck) -> None:
    check.audit.log(
        f"validity.{check.result}",
        actor=check.made_by,
        observation=check.observation.code,
        reason=check.reason,
        independent=check.independent,
    )


def unchecked(observations: QuerySet[Observation]) -> QuerySet[Observation]:
    """Participants' own captures whose validity nobody has looked at."""
    return observations.filter(awaits_check=True)
