from collections import defaultdict
from functools import cached_property
from typing import Any

from django import forms
from django.db.models import QuerySet
from django.utils.translation import gettext_lazy as _
from django.views.generic import TemplateView

from languages.findings.actions import trace, tracings_of
from languages.findings.reading import LATEST, Finding, Share, findings_of, get_finding
from languages.models import Tracing
from languages.web import ReviewPage, ShowsFigures, StatementForm, boxes
from panels.audits.permissions import Permission
from panels.audits.web import AuditPage
from panels.core.forms import offer
from panels.core.names import language_name, named_choices
from panels.core.templatetags.site import by_language
from panels.core.web import page_of
from panels.fieldwork.models import Observation
from panels.method.vocabulary import FixOwner

EXAMPLES = 20
FINDINGS, PLACES = 100, 25  # on a page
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
        waves = [one.wave for one in finding.waves if one.answers]
        offer(self, languages=named_choices(finding.languages, language_name))
        offer(self, waves=[(wave, _("Wave %(number)s") % {"number": wave}) for wave in waves])
        self.initial["waves"] = waves
        if len(finding.languages) == 1:
            self.initial["languages"] = finding.languages

    def clean_owner(self) -> str | None:
        owner: str = self.cleaned_data["owner"]
        return None if owner == NOBODY else owner


class FindingsPage(ShowsFigures, AuditPage, TemplateView):
    template_name = "languages/findings.html"
    title = _("Findings")

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        page = page_of(self.request, findings_of(self.audit), FINDINGS)
        return super().get_context_data(page_obj=page, **kwargs)


class FindingPage(ReviewPage):
    template_name = "languages/finding.html"
    form_class = TracingForm
    title = _("Finding")

    @cached_property
    def finding(self) -> Finding:
        return get_finding(self.audit, self.kwargs["key"], self.request.GET.get("entity"))

    @property
    def statements(self) -> list[Tracing]:
        return list(tracings_of(self.audit, self.finding.fact, self.finding.entity))

    @cached_property
    def examples(self) -> QuerySet[Observation]:
        """An observation leads to its participant, so a viewer gets none."""
        latest = Observation.objects.filter(pk__in=self.finding.latest[:EXAMPLES])
        answers = latest.select_related("product", "prompt").order_by("-pk")
        return answers if Permission.READ_FIELDWORK in self.granted else answers.none()

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return super().get_context_data(
            owners=_by_owner(self.finding.shares),
            page_obj=page_of(self.request, self.finding.places, PLACES),
            latest=LATEST,
            **kwargs,
        )

    def get_form_kwargs(self) -> dict[str, Any]:
        return super().get_form_kwargs() | {"finding": self.finding}

    def perform(self, form: TracingForm) -> str:
        finding = self.finding
        trace(
            self.audit, finding.fact, entity=finding.entity, actor=self.actor, **form.cleaned_data
        )
        return finding.get_absolute_url()


def _by_owner(shares: list[Share]) -> list[dict[str, Any]]:
    """A language's waves share a row where one tracing, or none, holds for them."""
    alike = defaultdict(list)
    for share in by_language(shares):
        alike[share.language, share.tracing and share.tracing.note_id].append(share)
    return [
        group[0]._asdict()
        | {"waves": [one.wave for one in group], "answers": sum(one.answers for one in group)}
        for group in alike.values()
    ]
