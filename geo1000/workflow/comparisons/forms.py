"""The choice of what to compare, for the page and the endpoint alike."""

from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from geo1000.workflow.comparisons.comparing import (
    Comparison,
    compare_audits,
    compare_waves,
    scores_by_wave,
)
from panels.audits.models import Audit


class WavesForm(forms.Form):
    first = forms.TypedChoiceField(label=_("From wave"), coerce=int)
    second = forms.TypedChoiceField(label=_("To wave"), coerce=int)

    def __init__(self, audit: Audit, query: Any) -> None:
        self.audit, self.waves = audit, sorted(map(int, scores_by_wave(audit)))
        latest = dict(zip(("first", "second"), self.waves[-2:], strict=False))
        super().__init__(query if "first" in query or "second" in query else latest)
        field: Any
        for field in self.fields.values():
            field.choices = [(wave, wave) for wave in self.waves]

    def compare(self) -> Comparison:
        return compare_waves(self.audit, **self.cleaned_data)


class AuditsForm(forms.Form):
    other = forms.ChoiceField(
        label=_("Other audit"),
        error_messages={"invalid_choice": _("Choose an audit whose results you may read.")},
    )

    def __init__(self, audit: Audit, others: list[Audit], query: Any) -> None:
        super().__init__(query if "other" in query else None)
        self.audit, self.others = audit, {other.slug: other for other in others}
        field: Any = self.fields["other"]
        field.choices = [(other.slug, f"{other.name} ({other.product})") for other in others]

    def compare(self) -> Comparison:
        return compare_audits(self.audit, self.others[self.cleaned_data["other"]])
