"""Opening and closing a wave of a question audit."""

from typing import Any

from django.utils.translation import gettext_lazy as _

from geo1000.lifecycle.waves.views import CloseWave, OpenWave
from panels.audits.waves import unanswered
from panels.core.shown import Shown


class OpenQuestionWave(OpenWave):
    explanation = _("Answers can then be stored, and an amendment holds only from a later wave.")

    def shown(self) -> Shown:
        return {_("Versions of the design"): self.audit.versions.count()}


class CloseQuestionWave(CloseWave):
    template_name = "questions/close_wave.html"

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return super().get_context_data(missing=unanswered(self.wave), **kwargs)
