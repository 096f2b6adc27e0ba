"""What a lead may add to a frozen design. Each call is one new version."""

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from languages.assessments.actions import reopen_prompt_gate
from panels.audits.design.versions import amending
from panels.audits.models import Audit, PromptText, ReferenceFact, Wave
from panels.audits.permissions import Permission, require
from panels.audits.waves import next_wave
from panels.core.errors import Refused
from panels.core.models import User
from panels.fieldwork import slots
from panels.judging.settling import reopen_answers

MOST_RESERVES_ADDED = 10


def add_fact(audit: Audit, fact: ReferenceFact, *, reason: str, actor: User) -> None:
    """A fact that supersedes another sends the answers judged under the old one back to judging."""
    require(actor, Permission.MANAGE, audit)
    with amending(audit, reason, actor=actor) as amendment:
        current = ReferenceFact.objects.filter(audit=audit, superseded_by=None)
        wrong = current.filter(pk=fact.supersedes_id or 0).first()
        if fact.supersedes_id is not None and wrong is None:
            raise ValidationError({"supersedes": _("Choose a fact that is still in force.")})
        amendment.add(fact)
        if wrong:
            reopen_answers(wrong, actor=actor)


def mend_prompt(audit: Audit, wording: PromptText, *, reason: str, actor: User) -> None:
    """The new wording holds from the first wave that has not opened."""
    require(actor, Permission.MANAGE, audit)
    with amending(audit, reason, actor=actor) as amendment:
        if not audit.prompt_set.filter(pk=wording.prompt_id).exists():
            raise ValidationError({"prompt": _("Choose one of this audit's prompts.")})
        wording.from_wave = next_wave(audit).number
        amendment.add(wording)
        reopen_prompt_gate(audit, wording.language, reason, actor=actor)


def add_reserves(
    audit: Audit,
    *,
    wave: int,
    count: int,
    country: str = "",
    language: str = "",
    reason: str,
    actor: User,
) -> None:
    """To every slot of a wave, or to those in one country or language."""
    require(actor, Permission.MANAGE, audit)
    if not 1 <= count <= MOST_RESERVES_ADDED:
        message = _("Add from 1 to %(most)s reserves at a time.") % {"most": MOST_RESERVES_ADDED}
        raise ValidationError({"count": message})
    where = {name: code for name, code in [("country", country), ("language", language)] if code}
    with amending(audit, reason, actor=actor) as amendment:
        if Wave.objects.filter(audit=audit, number=wave, closed_at__isnull=False).exists():
            raise Refused(_("This wave is closed."))
        chosen = audit.slots.filter(wave__number=wave, **where)
        if not chosen.exists():
            raise ValidationError(_("This wave has no such slot."))
        slots.add_reserves(audit, chosen, count, amendment_id=amendment.id)
        amendment.stated["added_reserves"] = [{"wave": wave, **where, "count": count}]
