from functools import cached_property
from typing import Any

from django import forms
from django.shortcuts import get_object_or_404
from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from panels.audits import waves
from panels.audits.models import Wave
from panels.audits.permissions import Permission
from panels.audits.reasons import LONGEST_REASON
from panels.audits.web import AuditPage
from panels.collecting.runs import closing
from panels.core.shown import Shown
from panels.core.web import ActionView
from panels.fieldwork.models import Slot
from panels.method.vocabulary import Panel
from sentinels.alarms.monitoring import visible_proposals


class WavePage(AuditPage, ActionView[forms.Form]):
    permission = Permission.MANAGE

    @cached_property
    def wave(self) -> Wave:
        return get_object_or_404(Wave, audit=self.audit, number=self.kwargs["wave"])


class OpenWave(WavePage):
    title = button = _("Open the wave")
    explanation = _(
        "Answers can then be recorded, and this wave's prompts can no longer be mended."
    )
    done = _("The wave is open.")
    template_name = "lifecycle/open_wave.html"

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return super().get_context_data(
            early=timezone.localdate() < self.wave.starts_on,
            proposals=visible_proposals(self.actor, self.audit),
            **kwargs,
        )

    def require_possible(self) -> None:
        waves.require_openable(self.wave)

    def shown(self) -> Shown:
        proposed = set(visible_proposals(self.actor, self.audit))
        return {_("The proposals of incident monitoring"): proposed}

    def perform(self, form: forms.Form) -> str:
        waves.open_wave(self.wave, actor=self.actor)
        return self.audit.get_absolute_url()


class CloseWave(WavePage):
    title = button = _("Close the wave")
    explanation = _("No more answers are taken, and the wave cannot be opened again.")
    done = _("The wave is closed.")
    template_name = "lifecycle/close_wave.html"

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        unfinished = self.wave.slots.exclude(state=Slot.State.FINISHED)
        escalated = unfinished.filter(panel__in=[Panel.REPLICATION, Panel.TARGETED])
        return super().get_context_data(
            unfinished=unfinished.count(),
            escalated=escalated.exclude(state=Slot.State.UNFILLED).count(),
            **kwargs,
        )

    def get_form(self, form_class: type[forms.Form] | None = None) -> forms.Form:
        form = super().get_form(form_class)
        if waves.would_close_early(self.wave) and not closing.is_complete(self.wave):
            form.fields["reason"] = forms.CharField(
                label=gettext("Why does it close before its last day?"),
                help_text=gettext("The card will show this."),
                max_length=LONGEST_REASON,
            )
        return form

    def require_possible(self) -> None:
        waves.require_closable(self.wave)

    def shown(self) -> Shown:
        """Answers that arrive meanwhile only lessen the loss, but new slots add to it."""
        return {_("The slots of this wave"): self.wave.slots.count()}

    def perform(self, form: forms.Form) -> str:
        closing.close_wave(self.wave, actor=self.actor, **form.cleaned_data)
        return self.audit.get_absolute_url()
