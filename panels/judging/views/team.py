"""An audit's view of its judging."""

from typing import Any

from django.http import HttpRequest, StreamingHttpResponse
from django.urls import reverse
from django.utils.translation import gettext_lazy as _
from django.views.generic import TemplateView

from panels.audits.models import Language
from panels.audits.permissions import Permission
from panels.audits.web import AuditPage
from panels.core.names import language_name, some_names
from panels.core.shown import Shown
from panels.core.templatetags.site import by_language
from panels.core.web import ActionView
from panels.judging import reports
from panels.judging.blinding import ShowsAgreement
from panels.judging.forms import ClosureForm
from panels.judging.judges import declarations_in
from panels.judging.settling import close_judging


class OverviewPage(ShowsAgreement, AuditPage, TemplateView):
    permission = Permission.READ_HISTORY
    template_name = "judging/overview.html"

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        plans = dict(Language.JudgingPlan.choices)
        progress = reports.progress_by_language(self.audit, self.actor, self.snapshot)
        return super().get_context_data(
            languages=[(row, plans[row.plan]) for row in by_language(progress)],
            without_judge=some_names(
                (row.language for row in progress if not row.judges), language_name
            ),
            declarations=declarations_in(self.audit),
            closures=self.audit.closures.select_related("made_by").order_by("pk"),
        )


class WorkloadDownload(AuditPage):
    permission = Permission.READ_HISTORY

    def get(self, request: HttpRequest, slug: str, extension: str) -> StreamingHttpResponse:
        return reports.workload_download(self.audit, extension)


class ClosurePage(AuditPage, ActionView[ClosureForm]):
    permission = Permission.MANAGE
    template_name = "judging/closure.html"
    form_class = ClosureForm
    title = _("Finish without a further judge")
    explanation = _(
        "This ends the judging of answers that nobody on the team can take further. An answer "
        "with one rating takes that rating as its verdict, which is then not independent. An "
        "answer with none, or with two that differ, becomes Unknown."
    )
    button = _("Finish these answers")
    done = _("The answers have their verdicts.")

    def shown(self) -> Shown:
        return {language_name(tag): n for tag, n in reports.waiting_by_language(self.audit).items()}

    def get_form_kwargs(self) -> dict[str, Any]:
        return super().get_form_kwargs() | {"waiting": reports.waiting_by_language(self.audit)}

    def perform(self, form: ClosureForm) -> str:
        close_judging(self.audit, **form.cleaned_data, actor=self.actor)
        return reverse("judging:overview", args=[self.audit.slug])
