from copy import copy
from functools import cached_property
from typing import Any

from django.utils.translation import gettext_lazy as _

from panels.audits.design import drafts, forms, prompts, wording_tables
from panels.audits.design.bases.imports import DesignImportView, PasteForm
from panels.audits.design.bases.pages import DesignAction, Part, RecordList
from panels.audits.design.guide import save_guide
from panels.audits.models import EntityName, Prompt
from panels.audits.waves import MOST_WAVES, schedule_waves
from panels.core.names import language_name, some_names

NAMES = Part(model=EntityName, form=forms.EntityNameForm, route="audits:names")
PROMPTS = Part(
    model=Prompt,
    form=forms.PromptForm,
    route="audits:prompts",
    save=prompts.save_prompt,
    delete=prompts.delete_prompt,
    dependants=prompts.dependants_of,
)


class PromptList(RecordList):
    """With the wordings of one prompt, since all of them can run to tens of thousands."""

    @cached_property
    def records(self) -> list[Any]:  # type: ignore[override]
        listed: list[Any] = list(super().records)
        missing = prompts.unworded_languages(self.audit)
        for prompt in listed:
            prompt.missing = some_names(missing.get(prompt.pk, ()), language_name)
        return listed

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        asked = [one for one in self.records if str(one.pk) == self.request.GET.get("prompt")]
        return super().get_context_data(
            shown=next(iter(asked or self.records), None),
            has_languages=self.audit.language_set.exists(),
            **kwargs,
        )


class AuditFields(DesignAction):
    def get_form_kwargs(self) -> dict[str, Any]:
        # A copy, or the rest of the page would show what was typed as if it were stored.
        return super().get_form_kwargs() | {"instance": copy(self.audit)}

    def perform(self, form: Any) -> None:
        drafts.save_audit(form.instance, actor=self.actor)


class Details(AuditFields):
    template_name = "audits/details.html"
    title = _("Entity and product")
    form_class = forms.DetailsForm
    following = "audits:names"


class Method(AuditFields):
    template_name = "audits/method.html"
    title = _("Sample and thresholds")
    explanation = _("The defaults suit most audits. All of this is frozen with the design.")
    form_class = forms.MethodForm
    following = "sentinels:cycle"


class Guide(DesignAction):
    template_name = "audits/guide.html"
    title = _("Judging guide and plan")
    explanation = _("Judges see the guide beside each answer, and it is published with the card.")
    following = "audits:method"

    def get_form(self, form_class: Any = None) -> forms.GuideForm:
        return forms.GuideForm(self.audit, **self.get_form_kwargs())

    def perform(self, form: forms.GuideForm) -> None:
        typed = form.cleaned_data
        text, share = typed["judging_guide"].replace("\r\n", "\n"), typed["double_rated_share"]
        save_guide(
            self.audit,
            text,
            share,
            form.plans,
            typed["revision"],
            guides=form.guides,
            actor=self.actor,
        )


class Waves(DesignAction):
    template_name = "audits/waves.html"
    title = _("Waves")
    explanation = _("A cycle is measured in waves, one after another, under the same design.")
    following = "audits:guide"
    most = MOST_WAVES

    def get_form(self, form_class: Any = None) -> forms.ScheduleForm:
        return forms.ScheduleForm(self.audit, spare=self.editable, **self.get_form_kwargs())

    def perform(self, form: forms.ScheduleForm) -> None:
        schedule_waves(self.audit, form.periods, form.cleaned_data["revision"], actor=self.actor)


class ImportWordings(DesignImportView):
    kind = wording_tables.WordingImport
    form_class = PasteForm
    title = _("Paste or import wordings")
    explanation = _(
        "A table whose first row names its columns: language, wording and, if there are several"
        " prompts, prompt. You can copy it straight from a spreadsheet."
    )
