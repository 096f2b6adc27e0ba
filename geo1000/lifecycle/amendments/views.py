"""The forms that amend a frozen design."""

from typing import Any

from django import forms
from django.db.models import QuerySet
from django.urls import reverse
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from geo1000.lifecycle.amendments import actions
from panels.audits import policies
from panels.audits.choices import country_choices, language_choices
from panels.audits.models import Audit, Prompt, PromptText, Wave
from panels.audits.permissions import Permission
from panels.audits.reasons import LONGEST_REASON
from panels.audits.waves import next_wave
from panels.audits.web import AuditPage
from panels.core.codes import choices, meaning
from panels.core.database.primary_keys import PRIMARY_KEY
from panels.core.errors import Refused
from panels.core.forms import lines
from panels.core.models import Job
from panels.core.shown import Shown
from panels.core.web import ActionView
from panels.method.draws.sentinel import REPEATED
from panels.method.vocabulary import Frequency
from sentinels.cycle.design import countries_in_force
from sentinels.cycle.raising import raise_frequency


def reason_field() -> forms.CharField:
    return forms.CharField(
        label=_("Why is the design amended?"),
        help_text=_("The card will show this."),
        max_length=LONGEST_REASON,
    )


class AmendmentForm(forms.Form):
    """Offers the audit's own countries and languages, and ends with the reason."""

    def __init__(self, audit: Audit, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        offered = {
            "country": country_choices(audit, eligible=True),
            "language": language_choices(audit),
        }
        records = {
            "prompt": Prompt.objects.filter(audit=audit, asked=True),
            "wave": Wave.objects.filter(audit=audit, closed_at=None),
        }
        for name, field in self.fields.items():
            if isinstance(field, forms.ModelChoiceField):
                field.queryset = records[name]
            elif isinstance(field, forms.ChoiceField) and name in offered:
                field.choices = [("", "" if field.required else _("All")), *offered[name]]
        self.fields["reason"] = reason_field()


class AmendmentPage(AuditPage, ActionView[Any]):
    permission = Permission.MANAGE
    template_name = "lifecycle/amendment.html"
    button = _("Amend the design")
    done: StrOrPromise = _("The design is amended.")
    shapes_next_wave = False

    def require_possible(self) -> None:
        policies.require_frozen(self.audit)
        if self.shapes_next_wave:
            next_wave(self.audit)

    def get_form_kwargs(self) -> dict[str, Any]:
        return super().get_form_kwargs() | {"audit": self.audit}

    def shown(self) -> Shown:
        """An amendment is for good, so it must not repeat or undo one that its author never saw."""
        return {
            _("Versions of the design"): self.audit.versions.count(),
            _("Waves that have opened"): self.audit.wave_set.exclude(opened_at=None).count(),
        }

    def linked(self, records: QuerySet[Any], *fields: str) -> dict[str, Any]:
        """The values to start from, where a link names the record to amend."""
        key = self.request.GET.get("from", "")
        named = records.filter(pk=key) if PRIMARY_KEY.fullmatch(key) else records.none()
        return named.values(*fields).first() or {}

    def get_success_url(self) -> str:
        return reverse("lifecycle:versions", args=[self.audit.slug])


class FrequencyForm(AmendmentForm):
    country = forms.ChoiceField(label=_("Country"))
    frequency = forms.ChoiceField(
        label=_("New class"), choices=choices(sorted(REPEATED)), widget=forms.RadioSelect
    )

    def __init__(self, audit: Audit, **kwargs: Any) -> None:
        super().__init__(audit, **kwargs)
        countries = countries_in_force(audit)
        field: Any = self.fields["country"]
        field.choices = [
            (code, code and f"{name} ({meaning(countries[code].frequency or Frequency.ONCE)})")
            for code, name in field.choices
        ]


class RaiseFrequency(AmendmentPage):
    form_class = FrequencyForm
    shapes_next_wave = True
    title = _("Observe a country more often")
    explanation = _("The higher class adds sentinel slots to the waves that have not opened.")

    def perform(self, form: AmendmentForm) -> None:
        raise_frequency(self.audit, **form.cleaned_data, actor=self.actor)


class WordingForm(AmendmentForm):
    prompt = forms.ModelChoiceField[Prompt](None, label=_("Prompt"), empty_label=None)
    language = forms.ChoiceField(label=_("Language"))
    text = forms.CharField(label=_("New wording"), widget=lines(3))


class MendPrompt(AmendmentPage):
    form_class = WordingForm
    shapes_next_wave = True
    title = _("Mend a prompt")
    explanation = _("The new wording holds from the first wave that has not opened.")

    def get_initial(self) -> dict[str, Any]:
        return self.linked(self.audit.prompttext_set.all(), "prompt", "language", "text")

    def perform(self, form: AmendmentForm) -> None:
        reason = form.cleaned_data.pop("reason")
        wording = PromptText(**form.cleaned_data)
        actions.mend_prompt(self.audit, wording, reason=reason, actor=self.actor)


class ReservesForm(AmendmentForm):
    wave = forms.ModelChoiceField[Wave](None, label=_("Wave"), empty_label=None)
    country = forms.ChoiceField(label=_("Country"), required=False)
    language = forms.ChoiceField(label=_("Language"), required=False)
    count = forms.IntegerField(
        label=_("Reserves to add to each slot"),
        initial=1,
        min_value=1,
        max_value=actions.MOST_RESERVES_ADDED,
    )


class AddReserves(AmendmentPage):
    form_class = ReservesForm
    title = _("Add reserves")
    explanation = _(
        "Each chosen slot gets more people in line, and one that had run out opens again."
    )

    def require_possible(self) -> None:
        super().require_possible()
        if not self.audit.wave_set.filter(closed_at=None).exists():
            raise Refused(gettext("Every wave is closed."))

    def perform(self, form: AmendmentForm) -> Job:
        wave = form.cleaned_data.pop("wave").number
        return actions.add_reserves(self.audit, wave=wave, **form.cleaned_data, actor=self.actor)
