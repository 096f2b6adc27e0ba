"""Amending a question audit, which only adds: nothing is reworded, and no question is dropped."""

from typing import Any
from uuid import UUID

from django.core.exceptions import ValidationError
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from languages.assessments.actions import reopen_prompt_gate
from panels.audits.design.versions import Amendment, amending, require_amendable
from panels.audits.models import Audit
from panels.audits.permissions import Permission, require
from panels.audits.questions.additions import Additions, Extension, first_unopened_wave
from panels.audits.questions.imports import QuestionImport
from panels.core.errors import Refused
from panels.core.imports.base import Report
from panels.core.models import Job, User

NOTHING_NEW = gettext_lazy("The design has all of this, so there is nothing to amend.")


def add_by_amendment(
    audit: Audit, additions: Additions, *, reason: str, actor: User, version: UUID | None = None
) -> None:
    """All of it is one version, and holds from the first wave that has not opened."""
    require(actor, Permission.MANAGE, audit)
    with amending(audit, reason, actor=actor, version=version) as amendment:
        if not extend(amendment, additions):
            raise ValidationError(NOTHING_NEW)


def extend(amendment: Amendment, additions: Additions) -> bool:
    """As a part of an amendment. Says whether anything was new."""
    extension = Extension(amendment.audit, additions)
    if not extension.adds_anything:
        return False
    extension.store(amendment.actor, amendment)
    for tag in sorted({tag for _question, tag, _text in extension.new_wordings()}):
        reopen_prompt_gate(amendment.audit, tag, amendment.reason, actor=amendment.actor)
    return True


class QuestionAmendmentImport(QuestionImport):
    """Its `reason` is an option."""

    def check(self) -> Report:
        require(self.actor, Permission.MANAGE, self.audit)
        require_amendable(self.audit, self.options["reason"])
        first_unopened_wave(self.audit)
        report = self.plan()
        if not self.extension.adds_anything:
            raise Refused(str(NOTHING_NEW))
        return report

    def apply(self, job: Job) -> dict[str, Any]:
        additions, reason = self.extension.additions, self.options["reason"]
        add_by_amendment(self.audit, additions, reason=reason, actor=self.actor)
        url = reverse("lifecycle:versions", args=[self.audit.slug])
        return {"message": _("The design is amended."), "url": url}
