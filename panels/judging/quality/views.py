from functools import cached_property
from typing import Any

from django import forms
from django.urls import reverse
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from django.views.generic import TemplateView

from panels.audits.choices import language_choices
from panels.audits.permissions import Permission
from panels.audits.web import AuditPage
from panels.core.errors import Refused
from panels.core.forms import lines
from panels.core.shown import Shown
from panels.core.web import ActionView, page_of
from panels.judging.blinding import RevealsVerdicts
from panels.judging.models import Declaration
from panels.judging.quality import pausing
from panels.judging.quality.report import MOST_READ, Quality
from panels.judging.record_rules import LONGEST_TEXT

ON_A_PAGE = 100


class QualityPage(RevealsVerdicts, AuditPage, TemplateView):
    permission = Permission.READ_HISTORY
    template_name = "judging/quality.html"

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        languages, asked = language_choices(self.audit), self.request.GET.get("language", "")
        language = asked if asked in dict(languages) else ""
        judges = Quality(self.audit, self.actor).judges(language)
        return super().get_context_data(
            languages=languages,
            language=language,
            page_obj=page_of(self.request, judges, ON_A_PAGE),
            most_read=MOST_READ,
        )


class ReasonForm(forms.Form):
    reason = forms.CharField(
        label=_("Reason"),
        help_text=_("This can never be erased, so name no participant and retell no answer."),
        max_length=LONGEST_TEXT,
        widget=lines(2),
    )


class PauseForm(ReasonForm):
    send_back = forms.BooleanField(
        label=_("Send all their ratings back"),
        help_text=_(
            "In every language and wave, and for good. Other judges rate those answers again, and"
            " the card says how many there were."
        ),
        required=False,
    )


class JudgePage(AuditPage):
    permission = Permission.MANAGE

    @cached_property
    def subject(self) -> Declaration:
        return pausing.declaration_in(self.audit, self.kwargs["user"])

    @property
    def back(self) -> str:
        return reverse("judging:overview", args=[self.audit.slug])


class PausePage(JudgePage, ActionView[PauseForm]):
    form_class = PauseForm
    title = _("Pause this judge")
    button = _("Pause")

    def shown(self) -> Shown:
        """Another lead may have let them go on, and sending back cannot be undone."""
        return {gettext("Paused"): pausing.declaration_in(self.audit, self.kwargs["user"]).paused}

    def get_initial(self) -> dict[str, Any]:
        return {"send_back": self.subject.paused}

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        if self.subject.paused:
            self.title = self.button = _("Send all their ratings back")
        self.explanation = gettext(
            "They get no further answer, and cannot change a rating. Ratings of theirs that count"
            " now: %(count)s."
        ) % {"count": pausing.counting_ratings(self.subject).count()}
        return super().get_context_data(**kwargs)

    def perform(self, form: PauseForm) -> None:
        count = pausing.pause(self.subject, **form.cleaned_data, actor=self.actor)
        message = gettext("The judge is paused. Ratings sent back: %(count)s.")
        self.done = message % {"count": count} if count else gettext("The judge is paused.")


class ResumePage(JudgePage, ActionView[ReasonForm]):
    form_class = ReasonForm
    title = _("Let this judge go on")
    explanation = _(
        "Ratings that were sent back stay so, and the judge may get those answers anew."
    )
    done = _("The judge can go on.")

    def require_possible(self) -> None:
        if not self.subject.paused:
            raise Refused(gettext("This judge is not paused."))

    def perform(self, form: ReasonForm) -> None:
        pausing.resume(self.subject, **form.cleaned_data, actor=self.actor)
