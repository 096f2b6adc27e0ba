from functools import cached_property
from typing import Any

from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from django.forms import BooleanField, Field
from django.http import FileResponse, Http404, HttpRequest
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404
from django.utils.text import slugify
from django.utils.translation import gettext_lazy as _
from django.views.generic import ListView, TemplateView
from django.views.generic.base import ContextMixin, View
from django_stubs_ext import StrOrPromise

from completion_eval import access, actions, charts, exports, forms, reports
from completion_eval.answers.sections import limits
from completion_eval.history import history_of
from completion_eval.imports import import_for
from completion_eval.models import Evaluation, ResultsFile
from completion_eval.wording import Figure
from panels.core.imports.views import ImportView
from panels.core.web import ActionView, SignedIn

EVENTS = {
    "created": _("Created"),
    "changed": _("Changed"),
    "file_added": _("File added"),
    "file_withdrawn": _("File withdrawn"),
}
FILE_HINTS = {
    Evaluation.Kind.ANSWERS: _(
        "A CSV, TSV, XLSX or JSON table with a row for each question and its outcome: correct, "
        "wrong or unanswered. Next you can map other headers and labels."
    ),
    Evaluation.Kind.COMPLETIONS: _(
        "JSON Lines, where each line has a query and its list of candidates, best first."
    ),
    Evaluation.Kind.TREC: _("First the judgments (qrels). After them, one run at a time."),
}


class EvaluationList(SignedIn, ListView[Evaluation]):
    template_name = "completion_eval/list.html"
    paginate_by = 50

    def get_queryset(self) -> QuerySet[Evaluation]:
        return access.evaluations_for(self.actor).order_by("-pk")


class NewEvaluation(ActionView[forms.NewEvaluationForm]):
    template_name = "completion_eval/new.html"
    form_class = forms.NewEvaluationForm
    title = _("Start an evaluation")
    button = _("Start")

    def get_form_kwargs(self) -> dict[str, Any]:
        return super().get_form_kwargs() | {"actor": self.actor}

    def perform(self, form: forms.NewEvaluationForm) -> str:
        return actions.create_evaluation(form.instance, actor=self.actor).get_absolute_url()


class EvaluationPage(SignedIn, ContextMixin, View):
    @cached_property
    def evaluation(self) -> Evaluation:
        return access.get_evaluation(self.actor, self.kwargs["pk"])

    @cached_property
    def file(self) -> ResultsFile:
        return get_object_or_404(self.evaluation.files, pk=self.kwargs["file"])

    @cached_property
    def asked(self) -> forms.ReportForm:
        """A value that is refused keeps its default, and the form says why."""
        form = forms.ReportForm(self.request.GET)
        form.full_clean()
        return form

    def report(self) -> dict[str, Any] | None:
        try:
            return reports.report_of(self.evaluation, **self.asked.cleaned_data)
        except ValidationError:
            raise Http404 from None

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return super().get_context_data(evaluation=self.evaluation, **kwargs)


class ChangePage(EvaluationPage):
    template_name: Any = "completion_eval/form.html"

    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        access.require_change(self.actor, self.evaluation)
        return super().dispatch(request, *args, **kwargs)


class ReportPage(EvaluationPage, TemplateView):
    template_name = "completion_eval/report.html"

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        report, say = self.report(), reports.site_wording()
        first_rule = reports.first_rule(self.evaluation) or self.evaluation.rule
        return super().get_context_data(
            report=report,
            names=report and (report.get("settings") or report["runs"]),
            sections=report and reports.sections_of(report),
            curves=report and charts.curves(report, say),
            rule=limits(self.evaluation.rule, say).values(),
            first_rule=limits(first_rule, say).values(),
            rule_changed=first_rule != self.evaluation.rule,
            files=self.evaluation.files.all(),
            may_change=access.may_change(self.actor, self.evaluation),
        )


class ReportDownload(EvaluationPage):
    def get(self, request: HttpRequest, pk: int, extension: str) -> HttpResponseBase:
        name = slugify(self.evaluation.name, allow_unicode=True) or "evaluation"
        return exports.download(name, extension, self.report())


class FileDownload(EvaluationPage):
    def get(self, request: HttpRequest, pk: int, file: int) -> FileResponse:
        return exports.original(self.file)


class HistoryPage(EvaluationPage, TemplateView):
    template_name = "completion_eval/history.html"

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        events = [
            event
            | {"kind": EVENTS[event["kind"]]}
            | {side: _lines(event[side]) for side in ("before", "after")}
            for event in history_of(self.evaluation)
        ]
        return super().get_context_data(events=events)


def _lines(state: Figure | None) -> list[str]:
    return [state["name"], *limits(state, reports.site_wording()).values()] if state else []


class ChangeEvaluation(ChangePage, ActionView[forms.EvaluationForm]):
    form_class = forms.EvaluationForm
    title = _("Change the evaluation")
    done = _("The evaluation is saved.")

    def get_form_kwargs(self) -> dict[str, Any]:
        return super().get_form_kwargs() | {"instance": self.evaluation}

    def perform(self, form: forms.EvaluationForm) -> str:
        reason = form.cleaned_data.get("reason", "")
        actions.change_evaluation(form.instance, actor=self.actor, reason=reason)
        return self.evaluation.get_absolute_url()


class AddFile(ChangePage, ImportView):
    form_class = forms.FileForm
    title = _("Add a file")

    @property
    def kind(self) -> Any:  # type: ignore[override]
        return import_for(self.evaluation)

    @property
    def explanation(self) -> StrOrPromise:  # type: ignore[override]
        return FILE_HINTS[Evaluation.Kind(self.evaluation.kind)]

    def option_fields(self) -> dict[str, Field]:
        """Numbering is offered in the preview, where the need for it shows."""
        numbering = BooleanField(label=_("Number the rows"), required=False)
        return {"number_rows": numbering} if self.preview else {}


class WithdrawFile(ChangePage, ActionView[forms.WithdrawForm]):
    form_class = forms.WithdrawForm
    explanation = _("The file leaves the report. It stays listed, and in the history.")
    button = _("Withdraw")
    done = _("The file is withdrawn.")

    @property
    def title(self) -> StrOrPromise:  # type: ignore[override]
        return _("Withdraw %(name)s") % {"name": self.file.name}

    def perform(self, form: forms.WithdrawForm) -> str:
        actions.withdraw_file(self.file, actor=self.actor, reason=form.cleaned_data["reason"])
        return self.evaluation.get_absolute_url()
