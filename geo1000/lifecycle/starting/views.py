"""The list of a person's audits, and the ways to start one."""

from typing import Any

from django import forms
from django.db.models import Prefetch, QuerySet
from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import redirect
from django.utils.text import format_lazy
from django.utils.translation import gettext_lazy as _
from django.views.generic import ListView, View

from geo1000.lifecycle.starting.actions import Purpose, start_audit, start_copy
from geo1000.lifecycle.starting.imports import StudyImport, correctable
from panels.audits import policies
from panels.audits.creation import require_may_create
from panels.audits.design.forms import DetailsForm
from panels.audits.models import Audit
from panels.audits.permissions import Permission, audits_for
from panels.audits.web import AuditPage
from panels.core.forms import lines
from panels.core.imports.forms import UploadForm
from panels.core.imports.views import ImportView
from panels.core.lengths import longest
from panels.core.models import Job
from panels.core.web import ActionView, SignedIn

HINTS = DetailsForm.Meta.help_texts
NOT_INHERITED = _(
    "If you leave this empty, a copy for the same product takes it from the original, and a copy"
    " for another product has none."
)


class AuditList(SignedIn, ListView[Audit]):
    template_name = "lifecycle/audits.html"
    paginate_by = 50

    def get_queryset(self) -> QuerySet[Audit]:
        own = Prefetch("memberships", self.actor.memberships.order_by("pk"))
        return audits_for(self.actor).prefetch_related(own).order_by("-pk")

    def get(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        judges = audits_for(self.actor, Permission.JUDGE).exists()
        if judges and not self.actor.may_create_audits and not audits_for(self.actor).exists():
            return redirect("judging:queue")
        self.extra_context = {"judges": judges}
        return super().get(request, *args, **kwargs)


class ForCreators(SignedIn, View):
    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        require_may_create(self.actor)
        return super().dispatch(request, *args, **kwargs)


class NewAuditForm(forms.ModelForm[Audit]):
    class Meta:
        model = Audit
        fields = ["entity", "product", "surface", "name", "owner"]
        help_texts = HINTS | {"name": _("The title of the result card.")}


class NewAudit(ForCreators, ActionView[NewAuditForm]):
    form_class = NewAuditForm
    title = _("Start an audit")
    explanation = _("An audit measures how one AI product describes one entity.")
    button = _("Start")

    def perform(self, form: NewAuditForm) -> str:
        return start_audit(form.instance, actor=self.actor).get_absolute_url()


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


class CopyAudit(AuditPage, ForCreators, ActionView[CopyForm]):
    permission = Permission.MANAGE
    form_class = CopyForm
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
