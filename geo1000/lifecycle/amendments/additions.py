"""Amending a question audit, which only adds: nothing is reworded, and no question is dropped."""

from uuid import UUID

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from languages.assessments.actions import reopen_prompt_gate
from panels.audits.design.versions import Amendment, amending
from panels.audits.models import Audit
from panels.audits.permissions import Permission, require
from panels.audits.questions.additions import Additions, Extension
from panels.core.models import User


def add_by_amendment(
    audit: Audit, additions: Additions, *, reason: str, actor: User, version: UUID | None = None
) -> None:
    """All of it is one version, and holds from the first wave that has not opened."""
    require(actor, Permission.MANAGE, audit)
    with amending(audit, reason, actor=actor, version=version) as amendment:
        if not extend(amendment, additions):
            raise ValidationError(_("The design has all of this, so there is nothing to amend."))


def extend(amendment: Amendment, additions: Additions) -> bool:
    """As a part of an amendment. Says whether anything was new."""
    extension = Extension(amendment.audit, additions)
    if not extension.adds_anything:
        return False
    extension.store(amendment.actor, amendment)
    for tag in sorted({tag for _question, tag, _text in extension.new_wordings()}):
        reopen_prompt_gate(amendment.audit, tag, amendment.reason, actor=amendment.actor)
    return True
