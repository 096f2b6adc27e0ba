"""Forms for the audit's own fields and its content. The models and actions hold the rules."""

from typing import Any

from django import forms
from django.forms import BoundField
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from panels.audits.design import drafts
from panels.audits.design.bases.forms import name_choice
from panels.audits.design.guide import guide_records
from panels.audits.models import Audit, EntityName, Language, Prompt
from panels.audits.models.content import LONGEST_WORDING
from panels.audits.waves import MOST_WAVES, Period
from panels.core import names
from panels.core.forms import DateInput, RecordForm, RevisionForm, lines
from panels.core.formsets import RowsForm
from panels.core.names import alphabetical

SPARE_WAVES = 3


class DetailsForm(RecordForm[Audit]):
    class Meta:
        model = Audit
        fields = [
            *("name", "entity", "product", "surface", "plan", "owner", "synthetic"),
            *("new_chat", "signed_in", "memory", "web_search", "masked_names"),
        ]
        widgets = {"masked_names": lines(3)}
        help_texts = {
            "entity": _("The company or organisation that people ask about."),
            "product": _("The assistant that they ask. Judges never see its name."),
            "masked_names": _(
                "One on each line: the product's name in other scripts, its maker and its models."
            ),
            "surface": _("Where they use it, such as the website or the Android app."),
            "plan": _("The subscription that they use, such as the free plan."),
            "owner": _("Who answers for this audit. Needed for the freeze, and shown on the card."),
            "synthetic": _("Tick this if the answers are made up. The card will say so."),
        }


class MethodForm(RecordForm[Audit]):
    class Meta:
        model = Audit
        fields = [
            *("people_per_wave", "fairness_target", "expected_response", "reserves", "seed"),
            "prompts_per_person",
            *("method", "exploratory", "estimate", "candidate", "max_unknown", "min_cover"),
        ]
        help_texts = {
            "people_per_wave": _(
                "They are shared among the main languages by population. A language left with "
                "fewer than 2 is raised to 2, so a wave can have more."
            ),
            "fairness_target": _(
                "A language with too few people for an estimate gets extra ones, up to this many"
                " over the cycle. 0 turns this off."
            ),
            "expected_response": _(
                "The share of slots that you expect to be filled: 0.8 is 80%. The lower it is, the"
                " more slots a top-up needs."
            ),
            "prompts_per_person": _(
                "With many prompts, each person can ask a random few. Leave it empty for all."
            ),
            "reserves": _("People who step in, in a fixed order, when a participant drops out."),
            "seed": _("The same seed and design always draw the same slots. Any number will do."),
            "method": _(
                "Counting the extra people at their language's true weight gives a slightly"
                " narrower interval. Keeping them out is easier to explain."
            ),
            "exploratory": _("Below this, a country or language shows counts and no score."),
            "estimate": _("From here on a score can be an estimate, and be compared with others."),
            "candidate": _("A country needs this, over two waves or more, for the ladder's top."),
            "max_unknown": _(
                "A score is withheld if answers without a verdict could move it by more than this:"
                " 0.1 is 10 points."
            ),
            "min_cover": _(
                "The share of a population that the sample must reach for an estimate: 0.8 is 80%."
            ),
        }


class EntityNameForm(RecordForm[EntityName]):
    class Meta:
        model = EntityName
        fields = ["name", "script", "kind"]
        widgets = {"name": forms.TextInput({"dir": "auto"})}

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.fields["script"].required = False
        scripts = names.named_choices(names.scripts(), names.script_name)
        self.fields["script"] = name_choice(
            self.fields["script"], scripts, gettext("Tell from the name")
        )

    def clean_script(self) -> str:
        name = self.cleaned_data.get("name", "")
        return self.cleaned_data["script"] or names.script_written_in(name)


class PromptForm(RecordForm[Prompt]):
    class Meta:
        model = Prompt
        fields = ["name", "position", "asked"]
        help_texts = {
            "name": _("For the team. Participants see only the wording."),
            "position": _("People ask the prompts in this order, lowest first."),
        }

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        prompt = self.instance
        if prompt.pk is None:
            self.initial["position"] = Prompt.next_position(prompt.audit)
        wordings = prompt.wordings if prompt.pk else {}
        self.languages = sorted(prompt.audit.language_set.all(), key=alphabetical)
        for language in self.languages:
            self.fields[f"wording-{language.tag}"] = forms.CharField(
                label=gettext("Wording in %(language)s") % {"language": language},
                initial=wordings.get(language.tag),
                required=False,
                max_length=LONGEST_WORDING,
                widget=lines(2, dir=language.direction, lang=language.tag),
            )

    @property
    def extras(self) -> dict[str, Any]:
        # A language added since the page was opened is not in it, and keeps its wording.
        sent = (each.tag for each in self.languages if f"wording-{each.tag}" in self.data)
        typed = {tag: self.cleaned_data[f"wording-{tag}"].replace("\r\n", "\n") for tag in sent}
        return {"wordings": typed}


class GuideForm(RevisionForm):
    judging_guide = forms.CharField(label=_("Judging guide"), widget=lines(22))
    double_rated_share = forms.FloatField(
        label=_("Share rated twice under a sampled plan"),
        help_text=_("Only for languages with one judge and a random share: 0.2 is 20%."),
    )

    def __init__(self, audit: Audit, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.initial |= {  # type: ignore[operator]
            "judging_guide": audit.judging_guide,
            "double_rated_share": audit.double_rated_share,
            "revision": drafts.joint_revision(guide_records(audit)),
        }
        self.languages = sorted(audit.language_set.all(), key=alphabetical)
        for language in self.languages:
            self.fields[f"plan-{language.tag}"] = forms.ChoiceField(
                label=str(language),
                choices=Language.JudgingPlan.choices,
                initial=language.judging_plan,
            )
            self.fields[f"guide-{language.tag}"] = forms.CharField(
                label=gettext("Guide in %(language)s") % {"language": language},
                initial=language.judging_guide,
                required=False,
                widget=lines(3, dir=language.direction, lang=language.tag),
            )

    def guide_fields(self) -> list[BoundField]:
        return [self[f"guide-{language.tag}"] for language in self.languages]

    @property
    def guides(self) -> dict[str, str]:
        sent = (each.tag for each in self.languages if f"guide-{each.tag}" in self.data)
        return {tag: self.cleaned_data[f"guide-{tag}"].replace("\r\n", "\n") for tag in sent}

    def plan_fields(self) -> list[BoundField]:
        return [self[f"plan-{language.tag}"] for language in self.languages]

    @property
    def plans(self) -> dict[str, str]:
        return {each.tag: self.cleaned_data[f"plan-{each.tag}"] for each in self.languages}


class WaveRow(forms.Form):
    first = forms.DateField(
        label=_("First day of wave %(number)s"), required=False, widget=DateInput()
    )
    last = forms.DateField(
        label=_("Last day of wave %(number)s"), required=False, widget=DateInput()
    )

    def clean(self) -> None:
        empty = [end for end, day in self.cleaned_data.items() if not day]
        if len(empty) == 1 and not self.errors:
            self.add_error(empty[0], _("Give both days, or clear both."))


class ScheduleForm(RowsForm, RevisionForm):
    """A row for each wave, and spare ones. A row left empty is no wave."""

    row = WaveRow

    def __init__(self, audit: Audit, *, spare: bool, **kwargs: Any) -> None:
        waves, sent = list(audit.wave_set.all()), kwargs.get("data", {})
        typed = [n + 1 for n in range(MOST_WAVES) if sent.get(f"row-{n}-first")]
        count = max(len(waves), *typed, 0) + (SPARE_WAVES if spare else 0)
        days = {wave.number: {"first": wave.starts_on, "last": wave.ends_on} for wave in waves}
        numbers = range(1, min(count, MOST_WAVES) + 1)
        super().__init__([{"number": n, **days.get(n, {})} for n in numbers], **kwargs)
        self.initial["revision"] = drafts.joint_revision(waves)

    @property
    def periods(self) -> list[Period]:
        return [(row["first"], row["last"]) for row in self.rows.cleaned_data if row["first"]]
