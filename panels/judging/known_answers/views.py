"""The lead's pages for practice and gold items, and a judge's pages for practising."""

from functools import cached_property
from typing import Any

from django.contrib import messages
from django.forms import Form
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.utils.translation import gettext_lazy as _
from django.views.generic import TemplateView, View

from panels.audits import policies
from panels.audits.permissions import Permission
from panels.audits.web import AuditPage
from panels.core.errors import Refused
from panels.core.imports.views import ImportView
from panels.core.web import ActionView, SignedIn, page_of
from panels.judging.blinding import RevealsVerdicts
from panels.judging.forms import RatingForm
from panels.judging.judges import get_declaration
from panels.judging.known_answers import listing, making, practice, tables
from panels.judging.known_answers.drafts import Written
from panels.judging.known_answers.forms import SettledForm, WrittenForm
from panels.judging.known_answers.stand_ins import as_item
from panels.judging.models import Item
from panels.judging.models.known_answers import KnownAnswer, Trial
from panels.judging.views.judge import SheetPage

ON_A_PAGE = 50


class ListPage(RevealsVerdicts, AuditPage, TemplateView):
    permission = Permission.READ_HISTORY
    template_name = "judging/known_answers.html"

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        page = page_of(self.request, listing.listed(self.audit), ON_A_PAGE)
        return super().get_context_data(
            page_obj=page,
            entries=[(known, listing.entry_of(known)) for known in page],
            stock=listing.stock_of(self.audit),
        )


class Download(RevealsVerdicts, AuditPage):
    permission = Permission.READ_HISTORY

    def get(self, request: HttpRequest, slug: str, extension: str) -> StreamingHttpResponse:
        return tables.written_download(self.audit, extension)


class MakingPage(RevealsVerdicts, AuditPage):
    permission = Permission.MANAGE

    @property
    def back(self) -> str:
        return reverse("judging:known-answers", args=[self.audit.slug])

    def require_possible(self) -> None:
        policies.require_frozen(self.audit)


class WritingPage(MakingPage, ActionView[WrittenForm]):
    form_class = WrittenForm
    title = _("Write a practice or gold item")
    done = _("The item is saved.")

    def get_form_kwargs(self) -> dict[str, Any]:
        return super().get_form_kwargs() | {"audit": self.audit}

    def perform(self, form: WrittenForm) -> None:
        making.write(self.audit, Written(**form.cleaned_data), actor=self.actor)


class SettledPage(MakingPage, ActionView[SettledForm]):
    form_class = SettledForm
    title = _("Make an item of a settled answer")
    explanation = _(
        "Its verdict becomes the right outcome. As gold, it goes only to judges who never had the"
        " answer and cannot look it up."
    )
    done = _("The item is saved.")

    def get_initial(self) -> dict[str, Any]:
        return {"observation": self.request.GET.get("observation")}

    def perform(self, form: SettledForm) -> None:
        making.make_from(self.audit, **form.cleaned_data, actor=self.actor)


class ImportPage(MakingPage, ImportView):
    kind = tables.KnownAnswerImport
    title = _("Import practice and gold items")
    explanation = _(
        "Each row gives an item’s use (practice or gold), language, question, answer and right"
        " outcome. A practice item also needs an explanation."
    )


class WithdrawalPage(MakingPage, ActionView[Form]):
    title = _("Withdraw this item?")
    explanation = _(
        "No judge gets it again, and as gold it stops counting for or against those who had it."
    )
    button = _("Withdraw")
    done = _("The item is withdrawn.")

    @cached_property
    def subject(self) -> KnownAnswer:
        return get_object_or_404(self.audit.known_answers, pk=self.kwargs["known"])

    def require_possible(self) -> None:
        policies.require_frozen(self.subject.audit)

    def perform(self, form: Form) -> None:
        making.withdraw(self.subject, actor=self.actor)


class StartPractice(SignedIn, View):
    def post(self, request: HttpRequest, code: str) -> HttpResponse:
        audit, language = get_declaration(self.actor, code).audit, request.POST.get("language", "")
        try:
            trial = practice.next_practice(audit, language, actor=self.actor)
        except Refused as refusal:
            messages.info(request, str(refusal))
            return redirect("judging:queue")
        return redirect("judging:practice", trial.pk)


class PracticePage(SheetPage):
    """The rating page itself, and once it is answered, the right outcome in place of its form."""

    template_name = "judging/practice.html"
    form_class = RatingForm
    title = _("Practice")
    button = _("Show the right outcome")

    @cached_property
    def trial(self) -> Trial:
        return practice.get_practice(self.actor, self.kwargs["item"])

    @cached_property
    def item(self) -> Item:
        return as_item(self.trial)

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return super().get_context_data(
            leased=True,
            feedback=practice.feedback_on(self.trial),
            round=practice.result_of(self.trial),
            pass_mark=round(100 * practice.PASS_MARK),
            **kwargs,
        )

    def perform(self, form: RatingForm) -> None:
        practice.answer_practice(self.trial.pk, form.assessment, actor=self.actor)

    def get_success_url(self) -> str:
        return reverse("judging:practice", args=[self.trial.pk])
