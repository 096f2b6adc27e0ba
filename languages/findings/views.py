from collections import Counter, defaultdict
from functools import cached_property
from typing import Any

from django import forms
from django.http import HttpRequest, StreamingHttpResponse
from django.utils.translation import gettext_lazy as _
from django.views.generic import TemplateView

from languages.findings.actions import trace
from languages.findings.counting import Course
from languages.findings.detail import Detail
from languages.findings.exports import findings_download
from languages.findings.finding import Finding, Share
from languages.findings.frames import PLACE, Sight
from languages.findings.reading import findings_in, get_finding, quoted
from languages.findings.scope import Scoped
from languages.models import Tracing
from languages.web import ReviewPage, ShowsFigures, StatementForm, boxes
from panels.audits.web import AuditPage
from panels.core.forms import offer
from panels.core.names import language_name, named_choices
from panels.core.templatetags.site import by_language
from panels.core.web import ActionView, page_of
from panels.judging.labels.reading import refer
from panels.method.vocabulary import FixOwner

FINDINGS, PLACES, EXAMPLES = 20, 50, 8  # on a page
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
        languages = sorted({share.language for share in finding.shares})
        offer(self, languages=named_choices(languages, language_name))
        offer(self, waves=[(wave, _("Wave %(number)s") % {"number": wave}) for wave in waves])
        self.initial["waves"] = waves
        if len(languages) == 1:
            self.initial["languages"] = languages

    def clean_owner(self) -> str | None:
        owner: str = self.cleaned_data["owner"]
        return None if owner == NOBODY else owner


class ReferralForm(forms.Form):
    answers = forms.Field(widget=forms.MultipleHiddenInput)


class FindingsPage(Scoped, ShowsFigures, AuditPage, TemplateView):
    template_name = "findings/list.html"
    title = _("Findings")
    scope_fields = ("entity",)

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        findings = [
            one for one in findings_in(self.sight) if self.scope.entity in (None, one.entity)
        ]
        courses, chosen = Counter(one.course for one in findings), self.request.GET.get("course")
        shown = [one for one in findings if one.course.name == chosen] or findings
        page = page_of(self.request, shown, FINDINGS)
        return super().get_context_data(
            page_obj=page,
            findings=quoted(list(page), self.sight),
            courses=[(course, courses[course]) for course in Course if courses[course]],
            unresolved=sum(not one.is_over for one in findings),
            gone=courses[Course.GONE],
            **kwargs,
        )


class FindingsFile(ShowsFigures, AuditPage):
    def get(self, request: HttpRequest, slug: str, extension: str) -> StreamingHttpResponse:
        return findings_download(Sight.of(self.audit, self.actor), extension)


class OfFinding(Scoped):
    @cached_property
    def finding(self) -> Finding:
        return get_finding(self.sight, self.kwargs["key"], self.request.GET.get("entity"))


class FindingPage(OfFinding, ReviewPage):
    template_name = "findings/finding.html"
    form_class = TracingForm
    title = _("Finding")

    @property
    def statements(self) -> list[Tracing]:
        return list(self.finding.tracings.values())

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        query = self.request.GET
        [finding] = quoted([self.finding], self.sight)
        detail = Detail(finding, self.sight, query.get("wave"))
        place = {name: query[name] for name in PLACE if name in query}
        page = page_of(self.request, detail.codes(**place), EXAMPLES)
        examples = detail.examples(list(page))
        parts = ["language", "product" if finding.entity else "country"]
        if len(finding.questions) > 1:
            parts.append("question")
        judged = set(self.audit.language_set.filter(judged=True).values_list("tag", flat=True))
        return super().get_context_data(
            finding=finding,
            detail=detail,
            places={part: detail.by(part)[:PLACES] for part in parts},
            narrowed=bool(place),
            page_obj=page,
            examples=examples,
            referable=[one for one in examples if one.can_be_referred and one.language in judged],
            owners=_by_owner(finding.shares),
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


class ReferralPage(OfFinding, ShowsFigures, AuditPage, ActionView[ReferralForm]):
    http_method_names = ["post"]
    form_class = ReferralForm
    title = button = _("Send to a judge")
    done = _("A judge will rate these answers. Their verdicts enter no score.")

    @property
    def back(self) -> str:
        return self.finding.get_absolute_url()

    def perform(self, form: ReferralForm) -> str:
        back = self.back
        refer(self.audit, form.cleaned_data["answers"], actor=self.actor)
        return back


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
