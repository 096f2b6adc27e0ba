"""The ways to start an audit."""

from typing import Any

from django import forms
from django.http import HttpRequest
from django.http.response import HttpResponseBase
from django.urls import reverse
from django.utils.html import format_html
from django.utils.text import format_lazy
from django.utils.translation import gettext_lazy as _
from django.views.generic import View

from geo1000.lifecycle.starting.actions import Purpose, new_audit, start_audit, start_copy
from geo1000.lifecycle.starting.imports import StudyImport, correctable
from panels.audits import policies
from panels.audits.creation import require_may_create
from panels.audits.design.forms import DetailsForm
from panels.audits.models import Audit
from panels.audits.permissions import Permission
from panels.audits.web import AuditPage
from panels.core.codes import meaning
from panels.core.forms import lines
from panels.core.imports.forms import UploadForm
from panels.core.imports.views import ImportView
from panels.core.lengths import longest
from panels.core.models import Job
from panels.core.web import ActionView, SignedIn
from panels.method.vocabulary import StudyKind

HINTS = DetailsForm.Meta.help_texts
NOT_INHERITED = _(
    "If you leave this empty, a copy for the same product takes it from the original, and a copy"
    " for another product has none."
)


class ForCreators(SignedIn, View):
    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        require_may_create(self.actor)
        return super().dispatch(request, *args, **kwargs)


WHEN_TO_CHOOSE = {
    StudyKind.POPULATION: _(
        "To estimate what the people of many countries are told by one assistant. It takes"
        " hundreds of participants."
    ),
    StudyKind.QUESTIONS: _(
        "To compare assistants on your own questions, once or month by month. It needs no"
        " participants, and says nothing about a population."
    ),
}
OF_A_POPULATION_AUDIT = ("entity", "product", "surface")


def _kinds() -> list[tuple[str, str]]:
    label = '<span><b>{}</b><br><span class="muted">{}</span></span>'
    return [
        (kind.value, format_html(label, meaning(kind), when))
        for kind, when in WHEN_TO_CHOOSE.items()
    ]


class NewAuditForm(forms.ModelForm[Audit]):
    study_kind = forms.ChoiceField(
        label=_("Kind of audit"),
        choices=_kinds,
        initial=StudyKind.POPULATION.value,
        required=False,
        widget=forms.RadioSelect,
    )

    class Meta:
        model = Audit
        fields = ["study_kind", *OF_A_POPULATION_AUDIT, "name", "owner"]
        help_texts = HINTS | {"name": _("The title of the result card.")}

    def full_clean(self) -> None:
        """A question audit's page hides the fields that it has no use for."""
        fields = self.fields
        if self.data.get("study_kind") == StudyKind.QUESTIONS:
            self.fields = {n: f for n, f in fields.items() if n not in OF_A_POPULATION_AUDIT}
        super().full_clean()
        self.fields = fields

    def clean_study_kind(self) -> str:
        return self.cleaned_data["study_kind"] or StudyKind.POPULATION.value


class NewAudit(ForCreators, ActionView[NewAuditForm]):
    form_class = NewAuditForm
    template_name = "lifecycle/new_audit.html"
    title = _("Start an audit")
    button = _("Start")

    def perform(self, form: NewAuditForm) -> str:
        audit = start_audit(new_audit(**form.cleaned_data), actor=self.actor)
        return reverse(
            "audits:who" if audit.is_question_audit else "lifecycle:home", args=[audit.slug]
        )


class StudyForm(UploadForm):
    file = forms.FileField(
        label=_("File"),
        help_text=_(
            "A published card’s bundle works too. For a small study to start from, run"
            " “geo1000 init FOLDER”."
        ),
        widget=forms.FileInput({"accept": ".zip"}),
    )


class UploadStudy(ForCreators, ImportView):
    form_class = StudyForm
    kind = StudyImport
    title = _("Upload a finished study")
    explanation = _(
        "Choose a zip of a study folder: study.toml with its tables of languages and observations. "
        "You get its card, in a read-only audit that stays private until you publish it."
    )

    def get_form(self, form_class: type[forms.BaseForm] | None = None) -> Any:
        form = super().get_form(form_class)
        if not self.upload and (audits := correctable(self.actor)):
            form.fields["corrects"] = forms.ChoiceField(
                label=_("Does it correct a study that you uploaded?"),
                help_text=_("A correction becomes the next version of that study’s card."),
                choices=[
                    ("", _("No, it is a new study")),
                    *((audit.slug, f"{audit.name} ({audit.slug})") for audit in audits),
                ],
                initial=self.request.GET.get("corrects"),
                required=False,
            )
        return form


class CopyForm(forms.Form):
    purpose = forms.ChoiceField(
        label=_("What is the copy for?"), choices=Purpose.choices, widget=forms.RadioSelect
    )
    product = forms.CharField(label=_("AI product"), max_length=longest(Audit, "product"))
    surface = forms.CharField(
        label=_("Surface"),
        help_text=HINTS["surface"],
        max_length=longest(Audit, "surface"),
        required=False,
    )
    plan = forms.CharField(
        label=_("Plan"),
        help_text=format_lazy("{} {}", HINTS["plan"], NOT_INHERITED),
        max_length=longest(Audit, "plan"),
        required=False,
    )
    masked_names = forms.CharField(
        label=_("Further names to hide from judges"),
        help_text=format_lazy("{} {}", HINTS["masked_names"], NOT_INHERITED),
        max_length=longest(Audit, "masked_names"),
        required=False,
        widget=lines(3),
    )
    name = forms.CharField(label=_("Name of the new audit"), max_length=longest(Audit, "name"))

    def clean_name(self) -> str:
        """The name titles the card, so one left as it was must not name the old product."""
        name: str = self.cleaned_data["name"]
        if "name" not in self.changed_data and "product" in self.cleaned_data:
            name = name.replace(self.initial["product"], self.cleaned_data["product"])
            self.fields["name"].run_validators(name)
        return name


class CopyAudit(AuditPage, ForCreators, ActionView[Any]):
    permission = Permission.MANAGE
    form_class: type[forms.Form] = CopyForm
    title = _("Copy this design")
    explanation = _(
        "The copy is a draft with the same team, the design as amended, and a new seed. "
        "No participant, answer or rating is copied."
    )
    button = _("Copy")

    def require_possible(self) -> None:
        policies.require_own_records(self.audit)

    def get_initial(self) -> dict[str, Any]:
        return {name: getattr(self.audit, name) for name in ("name", "product", "surface")}

    def perform(self, form: CopyForm) -> Job:
        return start_copy(self.audit, **form.cleaned_data, actor=self.actor)


class QuestionCopyForm(forms.Form):
    purpose = forms.ChoiceField(
        label=_("What is the copy for?"),
        choices=dict(Purpose.choices) | {Purpose.PRODUCT.value: _("Another audit like this one")},
        widget=forms.RadioSelect,
    )
    name = CopyForm.base_fields["name"]


class CopyQuestionAudit(CopyAudit):
    form_class = QuestionCopyForm
