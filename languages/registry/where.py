"""The screen "Where": a question audit's languages, repeats and waves."""

from copy import copy
from typing import Any

from django import forms
from django.db import transaction
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from languages.registry import actions
from panels.audits.design import drafts
from panels.audits.design.bases.forms import name_choice
from panels.audits.design.bases.pages import DesignAction, Part, RecordEdit
from panels.audits.models import Language
from panels.audits.models.audit import MOST_REPEATS
from panels.audits.questions import rhythm
from panels.audits.questions.rhythm_form import RhythmForm
from panels.audits.waves import schedule_waves
from panels.core.forms import RecordForm, lines
from panels.core.names import alphabetical, country_name, named_choices
from panels.core.shown import Shown
from panels.method.cldr import territories

USUAL_WAVES = 12


class WhereForm(RhythmForm):
    languages = forms.CharField(
        label=_("Languages to add"),
        help_text=_(
            "Names or tags, parted by commas or lines. Add a country to ask from there: de-CH, or"
            " German (Switzerland)."
        ),
        required=False,
        max_length=20_000,
        widget=lines(2),
    )
    judging_plan = forms.ChoiceField(
        label=_("Their judging plan"),
        choices=Language.JudgingPlan.choices,
        initial=Language.JudgingPlan.SAMPLED,
        widget=forms.RadioSelect,
    )
    repeats = forms.IntegerField(
        label=_("Times that each question is asked"),
        help_text=_(
            "Answers vary, so repeats narrow the interval. If you will import one answer to each"
            " question, enter 1."
        ),
        min_value=1,
        max_value=MOST_REPEATS,
    )


class AskedLanguageForm(RecordForm[Language]):
    class Meta:
        model = Language
        fields = ["country", "repeats", "judged", "judging_plan"]
        widgets = {"judging_plan": forms.RadioSelect}
        help_texts = {
            "country": _("A provider that takes a location is told this one."),
            "repeats": _("Leave it empty to follow the audit."),
            "judged": _(
                "Untick this if no judge knows the language. It is then labels-only, and enters no"
                " score."
            ),
        }

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        countries = named_choices(territories(), country_name)
        blank = gettext("No country")
        self.fields["country"] = name_choice(self.fields["country"], countries, blank)


class EditAskedLanguage(RecordEdit):
    part = Part(model=Language, form=AskedLanguageForm, route="languages:registry")


class Where(DesignAction):
    template_name = "questions/where.html"
    title = _("Where and when")
    explanation = _("Each question is asked in each language in which it has a wording.")
    form_class = WhereForm
    following = "audits:what"

    def get_initial(self) -> dict[str, Any]:
        schedule = rhythm.schedule_of(self.audit) or [rhythm.following_period(self.audit)]
        first, last = schedule[0]
        return {
            "repeats": self.audit.repeats,
            "rhythm": rhythm.rhythm_of(schedule),
            "count": len(schedule) if len(schedule) > 1 else USUAL_WAVES,
            "first": first,
            "days": (last - first).days + 1,
        }

    def shown(self) -> Shown:
        return {_("Repeats"): self.audit.repeats, _("Waves"): self.audit.wave_set.all()}

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        languages = sorted(self.audit.language_set.all(), key=alphabetical)
        return super().get_context_data(languages=languages, **kwargs)

    @transaction.atomic
    def perform(self, form: WhereForm) -> None:
        """Waves whose days were set one by one stay, unless the rhythm is changed here."""
        typed, audit = form.cleaned_data, copy(self.audit)
        if "repeats" in form.changed_data:
            audit.repeats = typed["repeats"]
            drafts.save_audit(audit, actor=self.actor)
        if names := actions.split_names(typed["languages"]):
            plan = {"judging_plan": typed["judging_plan"]}
            actions.add_languages(audit, names, plan, actor=self.actor)
        waves = list(audit.wave_set.all())
        if not waves or RhythmForm.base_fields.keys() & set(form.changed_data):
            schedule_waves(audit, form.periods, drafts.joint_revision(waves), actor=self.actor)
