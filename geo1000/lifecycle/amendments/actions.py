"""What a lead may add to a frozen design. Each call is one new version.

Reserves and facts can touch every slot or answer, so a job adds them. Its id becomes that of the
version, which makes it safe to repeat.
"""

from collections.abc import Callable
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import QuerySet
from django.urls import reverse
from django.utils.translation import gettext as _

from languages.assessments.actions import reopen_prompt_gate
from panels.audits.design.versions import Amendment, amending, require_amendable
from panels.audits.models import Audit, PromptText
from panels.audits.permissions import Permission, require
from panels.audits.waves import next_wave
from panels.core import jobs
from panels.core.errors import Refused
from panels.core.models import Job, User
from panels.fieldwork import slots
from panels.fieldwork.models import Slot

MOST_RESERVES_ADDED = 10


def mend_prompt(audit: Audit, wording: PromptText, *, reason: str, actor: User) -> None:
    """The new wording holds from the first wave that has not opened."""
    require(actor, Permission.MANAGE, audit)
    with amending(audit, reason, actor=actor) as amendment:
        if not audit.prompt_set.filter(pk=wording.prompt_id).exists():
            raise ValidationError({"prompt": _("Choose one of this audit's prompts.")})
        earlier = audit.prompttext_set.filter(prompt=wording.prompt_id, language=wording.language)
        if (newest := earlier.last()) and newest.text.split() == wording.text.split():
            message = _("This is the same as the present wording, so there is nothing to amend.")
            raise ValidationError({"text": message})
        wording.text = wording.text.replace("\r\n", "\n")
        wording.from_wave = next_wave(audit).number
        amendment.add(wording)
        reopen_prompt_gate(audit, wording.language, reason, actor=actor)


@transaction.atomic
def add_reserves(
    audit: Audit,
    *,
    wave: int,
    count: int,
    country: str = "",
    language: str = "",
    reason: str,
    actor: User,
) -> Job:
    """To every slot of a wave, or to those in one country or language."""
    require(actor, Permission.MANAGE, audit)
    require_amendable(audit, reason)
    if not 1 <= count <= MOST_RESERVES_ADDED:
        message = _("Add from 1 to %(most)s reserves at a time.") % {"most": MOST_RESERVES_ADDED}
        raise ValidationError({"count": message})
    where = {name: code for name, code in [("country", country), ("language", language)] if code}
    _chosen_slots(audit, wave, where)
    asked = {"audit_id": audit.pk, "reason": reason, "wave": wave, "count": count, **where}
    return jobs.enqueue(reserves_job, _("Amending the design"), actor=actor, **asked)


def reserves_job(
    job: Job, audit_id: int, reason: str, wave: int, count: int, **where: str
) -> dict[str, Any]:
    def add(amendment: Amendment) -> None:
        chosen = _chosen_slots(amendment.audit, wave, where)
        slots.add_reserves(amendment.audit, chosen, count, amendment_id=amendment.id)
        amendment.stated["added_reserves"] = [{"wave": wave, **where, "count": count}]

    return amend_once(job, audit_id, reason, add)


def _chosen_slots(audit: Audit, wave: int, where: dict[str, str]) -> QuerySet[Slot]:
    if audit.wave_set.filter(number=wave, closed_at__isnull=False).exists():
        raise Refused(_("This wave is closed."))
    chosen = audit.slots.filter(wave__number=wave, **where)
    if not chosen.exists():
        raise ValidationError(_("This wave has no such slot."))
    return chosen


def amend_once(
    job: Job, audit_id: int, reason: str, add: Callable[[Amendment], None]
) -> dict[str, Any]:
    assert job.actor
    audit = Audit.objects.get(pk=audit_id)
    if not audit.versions.filter(pk=job.pk).exists():
        require(job.actor, Permission.MANAGE, audit)  # The role may have gone while the job waited.
        with amending(audit, reason, actor=job.actor, version=job.pk) as amendment:
            add(amendment)
    return {
        "version": audit.versions.values_list("number", flat=True).get(pk=job.pk),
        "url": reverse("lifecycle:versions", args=[audit.slug]),
        "message": _("The design is amended."),
    }
