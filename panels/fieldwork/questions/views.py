"""An auditor's pages in a question audit, and a wave's progress."""

from functools import cached_property
from typing import Any

from django import forms
from django.contrib import messages
from django.http import Http404
from django.shortcuts import get_object_or_404
from django.urls import reverse
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from django.views.generic import TemplateView

from panels.audits.models import Product, Wave
from panels.audits.permissions import Permission
from panels.audits.team.organisations import affiliation_of
from panels.audits.web import AuditPage
from panels.core.errors import Refused
from panels.core.names import by_name, language_name
from panels.core.web import ActionView
from panels.fieldwork import slots
from panels.fieldwork.forms.capturing import AnswerForm
from panels.fieldwork.models import Observation
from panels.fieldwork.questions import holds, recording
from panels.fieldwork.questions.finding import plan_of
from panels.fieldwork.questions.planned import PlannedAnswer
from panels.fieldwork.questions.progress import progress_of, wave_under_way
from panels.fieldwork.record_rules import LABELS
from panels.fieldwork.views.capturing import AnswerView


class LanguageForm(forms.Form):
    language = forms.ChoiceField(label=_("The language that you ask in"))


class TakeQuestion(AuditPage, ActionView[LanguageForm]):
    permission = Permission.CAPTURE
    form_class = LanguageForm
    title = _("Ask questions")
    explanation = _(
        "You get one product and question at a time, which no other auditor gets. Send the first"
        " answer, whatever it says. However many you ask, you count as one person."
    )
    button = _("Take the next question")

    @cached_property
    def left(self) -> dict[str, int]:
        wave = self.audit.wave_set.under_way()
        return holds.left_for(wave, self.actor) if wave else {}

    def require_possible(self) -> None:
        wave_under_way(self.audit)
        if not any(self.left.values()):
            raise Refused(gettext("Nothing is left for you to ask in this wave."))

    def get_initial(self) -> dict[str, Any]:
        own = self.audit.observations.filter(recorded_by=self.actor).order_by("pk")
        invited_for = affiliation_of(self.actor, self.audit).languages
        latest = own.values_list("language", flat=True).last()
        return {"language": latest or next(iter(invited_for), None)}

    def get_form(self, form_class: type[LanguageForm] | None = None) -> LanguageForm:
        form = super().get_form(form_class)
        label = gettext("%(language)s (%(count)s left)")
        form.fields["language"].choices = [  # type: ignore[attr-defined]
            (tag, label % {"language": language_name(tag), "count": self.left[tag]})
            for tag in by_name(self.left, language_name)
        ]
        return form

    def perform(self, form: LanguageForm) -> str:
        planned = holds.take_next(self.audit, form.cleaned_data["language"], actor=self.actor)
        return reverse("fieldwork:answer", args=[self.audit.slug, planned.wave, planned.code])


class AskQuestion(AuditPage, AnswerView[AnswerForm]):
    """Its address names the place, so a page that is sent late or twice fills no other."""

    permission = Permission.CAPTURE
    template_name = "fieldwork/questions/ask.html"
    form_class = AnswerForm

    @cached_property
    def wave(self) -> Wave:
        found = self.audit.wave_set.filter(number=self.kwargs["wave"], opened_at__isnull=False)
        return get_object_or_404(found)

    @cached_property
    def planned(self) -> PlannedAnswer:
        planned = plan_of(self.wave).coded(self.kwargs["code"])
        if not planned or planned.product.arrival != Product.Arrival.AUDITORS:
            raise Http404
        return planned

    @property
    def draft(self) -> str:  # type: ignore[override]
        return f"{self.actor.pk}/{self.audit.slug}/{self.planned.code}/"

    @property
    def back(self) -> str:
        return reverse("fieldwork:ask", args=[self.audit.slug])

    def require_possible(self) -> None:
        if recording.stored_answer(self.planned):
            raise recording.answered_already()
        slots.require_open(self.wave)
        holds.require_unattended(self.wave, self.planned, self.actor)
        if not self.wave.holds.filter(code=self.planned.code, auditor=self.actor).exists():
            raise Refused(gettext("This question is not kept for you. Take the next one."))

    def get_initial(self) -> dict[str, Any]:
        """Products take turns, so the labels are those last given for this one."""
        answers = Observation.objects.filter(product=self.planned.product, wave=self.wave.number)
        own = answers.filter(recorded_by=self.actor)
        return dict(own.order_by("pk").values(*LABELS).last() or {})

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        _wave, product, asking, _repeat = self.planned
        return super().get_context_data(
            product=product, language=asking.language, wording=asking.wording, **kwargs
        )

    def perform(self, form: AnswerForm) -> str:
        planned = self.planned
        recording.record_answer(self.wave, planned, form.capture(), actor=self.actor)
        stored = gettext("The answer of %(product)s is stored.") % {"product": planned.product}
        messages.success(self.request, stored)
        try:
            following = holds.take_next(self.audit, planned.asking.language.tag, actor=self.actor)
        except Refused:
            return self.back
        return reverse("fieldwork:answer", args=[self.audit.slug, following.wave, following.code])


class ProgressPage(AuditPage, TemplateView):
    permission = Permission.READ_FIELDWORK
    template_name = "fieldwork/questions/progress.html"

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        opened = self.audit.wave_set.filter(opened_at__isnull=False)
        waves = {str(wave.number): wave for wave in opened}
        wave = waves.get(self.request.GET.get("wave", "")) or opened.last()
        cells = progress_of(wave) if wave else []
        return super().get_context_data(
            wave=wave,
            waves=waves.values(),
            products=list(dict.fromkeys(cell.product for cell in cells)),
            rows=[
                (tag, [cell for cell in cells if cell.language == tag])
                for tag in by_name({cell.language for cell in cells}, language_name)
            ],
            stored=sum(cell.stored for cell in cells),
            planned=sum(cell.planned for cell in cells),
            **kwargs,
        )
