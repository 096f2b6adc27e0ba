"""Giving each auditor their next product and question, which no other auditor then gets."""

from collections import Counter
from datetime import timedelta

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from panels.audits.models import Audit, Language, Product, Wave
from panels.audits.permissions import Permission, require
from panels.audits.team.organisations import affiliation_of, owners_of_repeats
from panels.core.errors import Refused
from panels.core.models import User
from panels.fieldwork import askers, slots
from panels.fieldwork.models import Hold
from panels.fieldwork.questions.finding import as_validation_error, plan_of
from panels.fieldwork.questions.planned import PlannedAnswer
from panels.fieldwork.questions.progress import progress_of, still_missing, wave_under_way

HOLD = timedelta(minutes=20)


@transaction.atomic
def take_next(audit: Audit, language: str, *, actor: User) -> PlannedAnswer:
    """The one that is kept for the auditor, so that none can be passed over, or else a free one.

    Nobody loses theirs while another is free, and then it is whoever has been idle longest.
    """
    require(actor, Permission.CAPTURE, audit)
    wave = wave_under_way(audit)
    with as_validation_error():
        locked = lock_language(audit, plan_of(wave).known("language", language))
    if askers.as_participant(actor, audit).erased_at:
        raise slots.participant_erased()
    if not (left := _left(wave, locked.tag)):
        raise Refused(_("Nothing is left for auditors to ask in this language."))
    missing = {planned.code: planned for planned in _for_auditor(left, audit, locked.tag, actor)}
    if not missing:
        raise Refused(_("What is left in this language belongs to other organisations."))
    holds, now = wave.holds.filter(language=locked), timezone.now()
    held = {hold.code: hold for hold in holds.order_by("until") if hold.code in missing}
    offered = (
        *(code for code, hold in held.items() if hold.auditor_id == actor.pk),
        *(code for code in missing if code not in held),
        *(code for code, hold in held.items() if hold.until < now),
    )
    if not offered:
        raise Refused(_("Other auditors are asking the last questions in this language."))
    hold = held.get(offered[0]) or Hold(wave=wave, language=locked, code=offered[0], until=now)
    if hold.until <= now:
        hold.auditor, hold.until = actor, now + HOLD
        hold.save()
    return missing[hold.code]


def left_for(wave: Wave, auditor: User) -> dict[str, int]:
    """For each language in which auditors ask, without the repeats of other organisations."""
    audit, left = wave.audit, Counter[str]()
    for cell in progress_of(wave):
        if cell.product.arrival == Product.Arrival.AUDITORS:
            left[cell.language] += cell.missing
    owned = {tag for organisation in audit.organisations.all() for tag in organisation.repeats}
    return {
        tag: len(_for_auditor(_left(wave, tag), audit, tag, auditor)) if tag in owned else count
        for tag, count in left.items()
    }


def _left(wave: Wave, language: str) -> list[PlannedAnswer]:
    missing = (planned for _position, planned in still_missing(wave, language=language))
    return [planned for planned in missing if planned.product.arrival == Product.Arrival.AUDITORS]


def _for_auditor(
    left: list[PlannedAnswer], audit: Audit, language: str, auditor: User
) -> list[PlannedAnswer]:
    """Their organisation's own repeat, and then those that nobody owns."""
    if not (owners := owners_of_repeats(audit, language)):
        return left
    own = affiliation_of(auditor, audit).organisation
    theirs = [planned for planned in left if owners.get(planned.repeat, own) == own]
    return sorted(theirs, key=lambda planned: planned.repeat not in owners)


def require_theirs(audit: Audit, planned: PlannedAnswer, auditor: User) -> None:
    if not _for_auditor([planned], audit, planned.asking.language.tag, auditor):
        raise Refused(_("This repeat belongs to another organisation. Take the next question."))


def lock_language(audit: Audit, tag: str) -> Language:
    """Auditors take and answer one at a time in a language."""
    return audit.language_set.select_for_update(no_key=True).get(tag=tag)


def require_unattended(wave: Wave, planned: PlannedAnswer, auditor: User) -> None:
    """Someone else may be typing an answer that this auditor's would shut out."""
    live = Hold.objects.filter(wave=wave, code=planned.code, until__gte=timezone.now())
    if live.exclude(auditor=auditor).exists():
        raise Refused(_("Another auditor has this question now. Take the next one."))
