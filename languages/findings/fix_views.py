from functools import cached_property
from typing import Any

from django import forms
from django.shortcuts import get_object_or_404
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from languages.findings.answers import NO_FACT
from languages.findings.fixes import remove_fix, save_fix
from languages.findings.views import OfFinding
from languages.models import LONGEST_EVIDENCE, LONGEST_OWNER, Fix
from panels.audits.permissions import Permission
from panels.audits.web import AuditPage
from panels.core.forms import DateInput, RevisionForm, lines
from panels.core.web import ActionView
from panels.judging.blinding import RevealsVerdicts


class FixForm(RevisionForm):
    action = forms.CharField(
        label=_("Action"),
        max_length=LONGEST_EVIDENCE,
        widget=lines(3),
        help_text=_("Such as “Correct the fee on the Turkish price page”. Viewers read this."),
    )
    owner = forms.CharField(
        label=_("Who does it"), max_length=LONGEST_OWNER, help_text=_("A team or an organisation.")
    )
    fixed_on = forms.DateField(
        label=_("Fixed on"),
        required=False,
        widget=DateInput,
        help_text=_("Leave it empty until it is done. The trend marks the next wave."),
    )


class FixPage(RevealsVerdicts, AuditPage, ActionView[Any]):
    permission = Permission.PLAN_FIXES
    form_class: Any = FixForm
    done = _("Saved.")

    @cached_property
    def fix(self) -> Fix:
        return get_object_or_404(self.audit.fixes, pk=self.kwargs["pk"])

    @property
    def subject(self) -> object:
        return self.fix.fact

    @property
    def back(self) -> str:
        query = {"entity": self.fix.entity_id} if self.fix.entity_id else None
        key = self.fix.fact_id or NO_FACT
        return reverse("languages:finding", args=[self.audit.slug, key], query=query)

    def get_initial(self) -> dict[str, Any]:
        return {name: getattr(self.fix, name) for name in FixForm.base_fields}

    def perform(self, form: forms.Form) -> None:
        values = dict(form.cleaned_data)
        self.fix.revision = values.pop("revision")
        save_fix(self.fix, **values, actor=self.actor)


class AddFix(OfFinding, FixPage):
    title = _("Record a fix")

    @cached_property
    def fix(self) -> Fix:
        return Fix(audit=self.audit, fact=self.finding.fact, entity=self.finding.entity)


class EditFix(FixPage):
    title = _("Change the fix")


class RemoveFix(FixPage):
    form_class = RevisionForm
    title = button = _("Remove the fix")
    explanation = _("Its mark leaves the trend. The history keeps it.")

    def perform(self, form: forms.Form) -> None:
        self.fix.revision = form.cleaned_data["revision"]
        remove_fix(self.fix, actor=self.actor)
