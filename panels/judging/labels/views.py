from functools import cached_property
from typing import Any

from django.http import Http404, HttpRequest, StreamingHttpResponse
from django.urls import reverse
from django.utils.translation import gettext_lazy as _
from django.views.generic import TemplateView

from panels.audits.design import drafts
from panels.audits.design.bases.pages import DesignAction
from panels.audits.in_audit import InAudit
from panels.audits.permissions import Permission
from panels.audits.web import AuditPage
from panels.core.web import ActionView
from panels.judging.blinding import ShowsResults, blind_languages
from panels.judging.labelling.standing import labels_to_come
from panels.judging.labels import drawing, forms, reading
from panels.judging.labels.budgets import budgets
from panels.judging.labels.outside_checks import checks_download
from panels.judging.labels.plan import INSTRUCTIONS
from panels.judging.labels.summary import labels_by_product, wave_labels
from panels.judging.workload import MINUTES_A_RATING


class PlanPage(DesignAction):
    template_name = "labels/plan.html"
    form_class = forms.PlanForm
    parent = "labels:plan"
    title = _("Assisted judging")
    explanation = _(
        "A model labels every answer, and people check a random sample. The checks correct the"
        " score, so a poor model only widens its interval."
    )
    extra_context = {"usual_instructions": INSTRUCTIONS}

    def get_form_kwargs(self) -> dict[str, Any]:
        return super().get_form_kwargs() | {"instance": self.audit}

    def perform(self, form: forms.PlanForm) -> None:
        drafts.save_audit(form.instance, actor=self.actor)


class InWave(InAudit):
    """The address may name a wave that has opened. Otherwise it is the latest."""

    @cached_property
    def waves(self) -> list[int]:
        opened = self.audit.wave_set.filter(opened_at__isnull=False)
        return list(opened.values_list("number", flat=True)) if self.audit.assisted else []

    @cached_property
    def wave(self) -> int:
        number = int(self.kwargs.get("wave", max(self.waves, default=0)))
        if number not in self.waves:
            raise Http404
        return number


class LabelsPage(InWave, ShowsResults, AuditPage, TemplateView):
    template_name = "labels/wave.html"

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        if not self.waves and "wave" not in self.kwargs:
            return super().get_context_data()
        totals = wave_labels(self.audit, self.wave, self.actor)
        return super().get_context_data(
            totals=totals,
            waves=self.waves,
            unopened=self.audit.language_set.exclude(tag__in=totals.opened).exists(),
            products=labels_by_product(self.audit, self.wave, self.actor),
        )


class WaveAction(InWave, ShowsResults, AuditPage, ActionView[Any]):
    @property
    def back(self) -> str:
        return reverse("labels:wave", args=[self.audit.slug, self.wave])


class OpeningPage(WaveAction):
    title = _("Open the labels")
    explanation = _(
        "People who know a label tend to follow it. Once you open a language’s labels, you get"
        " none of its checks in this wave, unless the lead waives that. The card and the report"
        " then say that those checks were not blind."
    )
    button = _("Open the labels")

    def get_form(self, form_class: Any = None) -> forms.OpeningForm:
        tags = list(self.audit.language_set.values_list("tag", flat=True))
        theirs = blind_languages(self.actor, self.audit)
        return forms.OpeningForm(tags, theirs, **self.get_form_kwargs())

    def perform(self, form: forms.OpeningForm) -> None:
        reading.open_labels(self.audit, self.wave, **form.cleaned_data, actor=self.actor)


class DrawPage(WaveAction):
    permission = Permission.MANAGE
    template_name = "labels/draw.html"
    form_class = forms.BudgetForm
    title = _("Draw the checks")
    explanation = _("A wave is drawn once. Its budget is then final, and it takes no more labels.")
    button = _("Draw the checks")
    extra_context = {"minutes": MINUTES_A_RATING}
    done = _("The checks are drawn, and wait in the judges’ queue.")

    @cached_property
    def is_labelling(self) -> bool:
        return bool(labels_to_come(self.audit, self.wave))

    def get_form_kwargs(self) -> dict[str, Any]:
        return super().get_form_kwargs() | {"is_labelling": self.is_labelling}

    def require_possible(self) -> None:
        drawing.require_drawable(self.audit, self.wave)

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        table = [] if self.obstacle else budgets(self.audit, self.wave)
        totals = wave_labels(self.audit, self.wave, self.actor)
        return super().get_context_data(budgets=table, totals=totals, **kwargs)

    def perform(self, form: forms.BudgetForm) -> None:
        drawing.draw(self.audit, self.wave, **form.cleaned_data, actor=self.actor)


class WaiverPage(WaveAction):
    permission = Permission.MANAGE
    title = _("Let readers of the labels check them")
    explanation = _(
        "Do this only if nobody else can judge. The card says how many checks were not blind."
    )
    button = _("Allow it for this wave")
    done = _("Those who opened the labels may now check them.")

    def perform(self, form: Any) -> None:
        reading.waive_blinding(self.audit, self.wave, actor=self.actor)


class ChecksDownload(InWave, AuditPage):
    permission = Permission.MANAGE

    def get(self, request: HttpRequest, extension: str, **kwargs: Any) -> StreamingHttpResponse:
        return checks_download(self.audit, self.wave, extension, actor=self.actor)
