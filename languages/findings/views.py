from functools import cached_property
from typing import Any

from django import forms
from django.core.paginator import Paginator
from django.db.models import QuerySet
from django.utils.translation import gettext_lazy as _
from django.views.generic import TemplateView

from languages.findings.actions import trace, tracings_of
from languages.findings.reading import LATEST, Finding, findings_of, get_finding
from languages.models import Tracing
from languages.web import ReviewPage, ShowsFigures, StatementForm, boxes
from panels.audits.permissions import Permission
from panels.audits.web import AuditPage
from panels.core.names import language_name, named_choices
from panels.fieldwork.models import Observation
from panels.method.vocabulary import FixOwner

EXAMPLES = 20
PLACES = 25
NOBODY = "NOBODY"
OWNERS = [
    (FixOwner.ENTITY.value, _("The entity: its own source is wrong or missing in this language")),
    (FixOwner.PROVIDER.value, _("The AI provider: all four gates passed, yet the answer is wrong")),
    (FixOwner.BOTH.value, _("Both: reference parity failed, and the product made it worse")),
    (FixOwner.AUDIT.value, _("The audit: its prompt, capture or judging is at fault")),
    (NOBODY, _("Not traced: withdraw an earlier tracing")),
]


class TracingForm(StatementForm):
    languages = boxes(_("Languages"))
    waves = boxes(_("Waves"), coerce=int)
    owner = forms.ChoiceField(label=_("Who owns the fix"), choices=OWNERS, widget=forms.RadioSelect)

    field_order = ["languages", "waves", "owner", "evidence"]

    def __init__(self, finding: Finding, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        fields: dict[str, Any] = self.fields
        waves = [one.wave for one in finding.waves if one.answers]
        fields["languages"].choices = named_choices(finding.languages, language_name)
        fields["waves"].choices = [
            (wave, _("Wave %(number)s") % {"number": wave}) for wave in waves
        ]
        self.initial["waves"] = waves

    def clean_owner(self) -> str | None:
        owner: str = self.cleaned_data["owner"]
        return None if owner == NOBODY else owner


class FindingsPage(ShowsFigures, AuditPage, TemplateView):
    template_name = "languages/findings.html"
    title = _("Findings")

    @cached_property
    def findings(self) -> list[Finding]:
        return findings_of(self.audit)


class FindingPage(ReviewPage):
    template_name = "languages/finding.html"
    form_class = TracingForm
    title = _("Finding")

    @cached_property
    def finding(self) -> Finding:
        return get_finding(self.audit, self.kwargs["key"])

    @property
    def statements(self) -> list[Tracing]:
        return list(tracings_of(self.audit, self.finding.fact))

    @cached_property
    def examples(self) -> QuerySet[Observation]:
        """An observation leads to its participant, so a viewer gets none."""
        answers = Observation.objects.filter(pk__in=self.finding.latest[:EXAMPLES]).order_by("-pk")
        return answers if Permission.READ_FIELDWORK in self.granted else answers.none()

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        places = Paginator(self.finding.places, PLACES).get_page(self.request.GET.get("page"))
        return super().get_context_data(page_obj=places, latest=LATEST, **kwargs)

    def get_form_kwargs(self) -> dict[str, Any]:
        return super().get_form_kwargs() | {"finding": self.finding}

    def perform(self, form: TracingForm) -> str:
        trace(self.audit, self.finding.fact, actor=self.actor, **form.cleaned_data)
        return str(self.request.path)
