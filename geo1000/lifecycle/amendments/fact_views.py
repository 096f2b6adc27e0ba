"""The pages that add, correct and change the facts of a frozen design."""

from functools import cached_property
from typing import Any

from django import forms
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext_lazy as _

from geo1000.lifecycle.amendments.facts import FactAmendmentImport, add_fact
from geo1000.lifecycle.amendments.views import AmendmentPage, reason_field
from panels.audits import policies
from panels.audits.design.bases.imports import PasteForm
from panels.audits.facts.actions import unsaved_twin
from panels.audits.facts.forms import FactFields
from panels.audits.facts.views import ImportFacts
from panels.audits.models import ReferenceFact
from panels.audits.permissions import Permission
from panels.audits.web import AuditPage
from panels.core.database.primary_keys import PRIMARY_KEY
from panels.core.imports.views import ImportView
from panels.core.models import Job
from panels.core.shown import Shown
from panels.judging.blinding import sees_verdicts, unsettled_languages
from panels.judging.settling import judged_under


class NewFactForm(FactFields):
    reason = reason_field()
    supersedes = forms.IntegerField(widget=forms.HiddenInput, required=False)


class ChangedFactForm(FactFields):
    reason = reason_field()
    field_order = ["statement", "valid_from", "valid_until"]

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        for kept in ("entity", "questions", "country", "language"):
            self.fields.pop(kept, None)
        self.fields["valid_from"].required = True
        self.fields["valid_from"].help_text = _("The earlier fact ends on the day before.")


class FactPage(AmendmentPage):
    template_name = "lifecycle/amend_fact.html"
    form_class: Any
    earlier: Any

    def get_form_kwargs(self) -> dict[str, Any]:
        kwargs = super().get_form_kwargs()
        fact = unsaved_twin(self.earlier) if self.earlier else ReferenceFact()
        fact.audit = kwargs.pop("audit")
        return kwargs | {"instance": fact}


class AddFact(FactPage):
    """With `?from=`, it corrects that fact."""

    form_class = NewFactForm

    @cached_property
    def earlier(self) -> ReferenceFact | None:
        key = self.request.GET.get("from", "")
        facts = ReferenceFact.objects.filter(audit=self.audit)
        return facts.filter(pk=key).first() if PRIMARY_KEY.fullmatch(key) else None

    def get_initial(self) -> dict[str, Any]:
        return {"supersedes": self.earlier and self.earlier.pk}

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        self.title = _("Correct a wrong fact") if self.earlier else _("Add a reference fact")
        self.explanation = _("Judges see it at once, beside each answer that it applies to.")
        return super().get_context_data(corrects=self.earlier, affected=self._affected(), **kwargs)

    def _affected(self) -> int | None:
        """The count rests on ratings, which a lead who also records or judges may not see yet."""
        reader = (self.actor, self.audit)
        if self.earlier and sees_verdicts(*reader) and not unsettled_languages(*reader):
            return judged_under(self.earlier).count()
        return None

    def perform(self, form: Any) -> Job:
        form.instance.supersedes_id = form.cleaned_data["supersedes"]
        reason = form.cleaned_data["reason"]
        return add_fact(self.audit, form.instance, reason=reason, actor=self.actor)


class ChangeFact(FactPage):
    form_class = ChangedFactForm
    title = _("Record that a fact changed")
    explanation = _(
        "Answers from before the change keep their verdicts. Those given since then go back to the"
        " judges, if they were rated under the earlier fact."
    )

    @cached_property
    def earlier(self) -> ReferenceFact:
        return get_object_or_404(ReferenceFact, audit=self.audit, pk=self.kwargs["pk"])

    def get_initial(self) -> dict[str, Any]:
        return {"as_of": None, "valid_from": None, "valid_until": None}

    def perform(self, form: Any) -> Job:
        asked = {"follows": self.earlier.pk, "reason": form.cleaned_data["reason"]}
        return add_fact(self.audit, form.instance, **asked, actor=self.actor)


class FactTableForm(PasteForm):
    reason = reason_field()


class AmendFromTable(AuditPage, ImportView):
    permission = Permission.MANAGE
    template_name = "lifecycle/amendment.html"
    kind = FactAmendmentImport
    form_class = FactTableForm
    title = _("Amend the facts from a table")
    explanation = ImportFacts.explanation

    def require_possible(self) -> None:
        policies.require_frozen(self.audit)

    def shown(self) -> Shown | None:
        return {_("Versions of the design"): self.audit.versions.count()} if self.upload else None
