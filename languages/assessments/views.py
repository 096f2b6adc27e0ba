from functools import cached_property
from typing import Any

from django import forms
from django.utils.text import format_lazy
from django.utils.translation import gettext_lazy as _

from languages.assessments.actions import assess_gates
from languages.assessments.overview import LanguageGates, gate_overview
from languages.models import GateAssessment
from languages.web import ReviewPage, StatementForm, boxes
from panels.audits.models import PromptText, ReferenceFact
from panels.audits.permissions import Permission
from panels.core.codes import choices, meaning
from panels.core.forms import offer
from panels.core.shown import Shown
from panels.core.web import page_of
from panels.judging.blinding import ShowsAgreement
from panels.method.vocabulary import Gate, GateState

LANGUAGES = 60  # on a page
QUESTIONS = {
    Gate.PROMPT: _("Does the prompt ask the same as in the other languages?"),
    Gate.REFERENCE: _("Are the entity’s own sources as full and as current in this language?"),
    Gate.MEASUREMENT: _("Were the answers captured under the same conditions?"),
    Gate.ADJUDICATION: _("Did people who know the language judge by the same guide?"),
}


class GatesForm(StatementForm):
    languages = boxes(_("Languages"))
    gates = boxes(
        _("Gates"),
        [(gate.value, format_lazy("{}. {}", meaning(gate), QUESTIONS[gate])) for gate in Gate],
    )
    state = forms.ChoiceField(
        label=_("Result"),
        choices=choices([GateState.PASSED, GateState.FAILED, GateState.NOT_ASSESSED]),
        widget=forms.RadioSelect,
    )
    rated_by_speakers = forms.BooleanField(
        label=_("Imported ratings were made by people who know the language"),
        help_text=_("Needed only to pass adjudication parity for a language with no judge here."),
        required=False,
    )


class GatesPage(ShowsAgreement, ReviewPage):
    template_name = "languages/gates.html"
    form_class = GatesForm
    title = _("Language gates")

    @cached_property
    def statements(self) -> list[GateAssessment]:
        return list(
            GateAssessment.objects.filter(audit=self.audit).select_related("made_by", "note")
        )

    @cached_property
    def rows(self) -> list[LanguageGates]:
        return gate_overview(self.audit, self.actor, self.statements, self.card)

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return super().get_context_data(
            page_obj=page_of(self.request, self.rows, LANGUAGES),
            assessing=Permission.REVIEW in self.granted and self.audit.has_own_records,
            **kwargs,
        )

    def get_form(self, form_class: Any = None) -> Any:
        form = super().get_form(form_class)
        offer(form, languages=[(row.language, row.language) for row in self.rows])
        return form

    def shown(self) -> Shown:
        """A gate is passed on these. After the freeze they change only by gaining rows."""
        return {
            _("Prompts"): PromptText.objects.filter(audit=self.audit).count(),
            _("Reference facts"): ReferenceFact.objects.filter(audit=self.audit).count(),
        }

    def perform(self, form: GatesForm) -> str:
        assess_gates(self.audit, actor=self.actor, **form.cleaned_data)
        return str(self.request.get_full_path())
