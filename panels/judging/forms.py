import re
from collections.abc import Mapping, Sequence
from typing import Any

from django import forms
from django.contrib.humanize.templatetags.humanize import intcomma
from django.core.exceptions import ValidationError
from django.utils.text import Truncator
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from panels.audits.criteria.rubric import CANNOT_TELL, Criterion
from panels.core.codes import choices
from panels.core.forms import RecordForm, lines
from panels.core.names import language_name, named_choices
from panels.core.record_rules import faults_of
from panels.judging.judges import declared_before
from panels.judging.models import Declaration, HandBack, Proficiency
from panels.judging.ratings import Assessment
from panels.judging.record_rules import LONGEST_TEXT, RATING_RULES
from panels.judging.sheet import Fact, Sheet
from panels.judging.verdicts import JUDGED_OUTCOMES
from panels.method.study import level_column
from panels.method.vocabulary import Drift, ErrorKind

RULE_CODE = re.compile(r" \(CH07-N\d+\)")


class KeyedRadios(forms.RadioSelect):
    """Each option has a key. Criteria and the outcome take turns at the digits."""

    option_template_name = "judging/keyed_option.html"

    def __init__(self, keys: str) -> None:
        super().__init__()
        self.keys = keys
        self.suggested: str | None = None
        self.failing: Sequence[str] = ()

    def create_option(self, *args: Any, **kwargs: Any) -> dict[str, Any]:
        option = super().create_option(*args, **kwargs)
        option["attrs"]["data-key"] = option["key"] = self.keys[int(option["index"])]
        option["attrs"]["data-fails"] = option["value"] in self.failing
        return option | {"suggested": option["value"] == self.suggested}


def _keyed(label: Any, offered: list[Any], keys: str, **options: Any) -> forms.ChoiceField:
    return forms.ChoiceField(label=label, choices=offered, widget=KeyedRadios(keys), **options)


def _scale(criterion: Criterion) -> forms.ChoiceField:
    field = _keyed(
        criterion.name,
        list(criterion.choices.items()),
        "12345678"[: len(criterion.scale)] + "09",
        error_messages={"required": _("Choose a level.")},
    )
    field.widget.failing = criterion.failing
    field.widget.attrs["data-fails-as"] = criterion.fails_as
    return field


def _words(label: Any, **options: Any) -> forms.CharField:
    return forms.CharField(label=label, max_length=LONGEST_TEXT, widget=lines(2), **options)


class RatingForm(forms.Form):
    outcome = _keyed(
        _("Outcome"),
        choices(JUDGED_OUTCOMES),
        "12345",
        error_messages={"required": _("Choose an outcome.")},
    )
    drift = _keyed(
        _("Language of the answer"),
        choices(Drift),
        "QWERT",
        error_messages={"required": _("Say which language the answer is in.")},
    )
    error = _keyed(
        _("Main kind of error"),
        [*choices(ErrorKind), ("", _("None"))],
        "ASDFGHJKLX",
        required=False,
    )
    other_errors = forms.MultipleChoiceField(
        label=_("Other kinds of error"),
        choices=choices(ErrorKind),
        widget=forms.CheckboxSelectMultiple,
        required=False,
    )
    fact = forms.TypedChoiceField(
        label=_("Fact that it contradicts"), coerce=int, empty_value=None, required=False
    )
    claim = _words(_("The wrong claim, quoted"), required=False)
    note = _words(_("Note"), required=False)

    def __init__(self, *args: Any, sheet: Sheet, found: Sequence[Fact] = (), **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.rubric, rated = sheet.criteria, self.initial.get("levels")
        for one in self.rubric:
            self.fields[level_column(one.key)] = field = _scale(one)
            field.initial = None if rated is None else rated.get(one.key, CANNOT_TELL)
        self.order_fields([level_column(one.key) for one in self.rubric])
        self.fields["outcome"].required = not self.rubric.decides
        fact: Any = self.fields["fact"]
        fact.choices = [("", _("None: it counts towards no fact’s finding"))] + [
            (each.id, f"{number}. {Truncator(each.statement).chars(70)}")
            for number, each in enumerate(sheet.facts, start=1)
        ]
        fact.choices += [
            (each.id, Truncator(each.statement).chars(70))
            for each in found
            if each.holds and each not in sheet.facts
        ]
        if sheet.suggested_drift != Drift.UNKNOWN:
            self.fields["drift"].widget.suggested = sheet.suggested_drift

    def level_fields(self) -> list[forms.BoundField]:
        return [self[level_column(one.key)] for one in self.rubric]

    def add_error(self, field: str | None, error: Any) -> None:
        """Judges are not asked to know the standard, so they read a rule without its code."""
        said = ValidationError(error).messages
        super().add_error(field, ValidationError([RULE_CODE.sub("", one) for one in said]))

    def clean(self) -> None:
        """A faulty field keeps the form from its action, so the action's faults are added here."""
        if not self.errors:
            return
        given = vars(self.assessment.under(self.rubric))
        for name, fault in faults_of(RATING_RULES, given | {"needs_reason": False}).items():
            if name not in self.errors:
                self.add_error(name, fault)

    @property
    def assessment(self) -> Assessment:
        typed: dict[str, Any] = {"outcome": "", "drift": ""} | self.cleaned_data
        levels = {one.key: typed.pop(level_column(one.key), CANNOT_TELL) for one in self.rubric}
        return Assessment(**typed, levels=levels)


class ReasonedRatingForm(RatingForm):
    reason = _words(_("Reason"), error_messages={"required": _("Give the reason.")})


class HandBackForm(forms.Form):
    reason = forms.ChoiceField(
        label=_("Reason"),
        choices=HandBack.Reason.choices,
        widget=forms.RadioSelect,
        error_messages={"required": _("Give the reason.")},
    )
    note = _words(_("Note"), required=False)


class DeclarationForm(RecordForm[Declaration]):
    class Meta:
        model = Declaration
        fields = ["has_conflict", "interests"]
        labels = {
            "has_conflict": _("I have a conflict of interest"),
            "interests": _("Your ties to the entity or to any maker of AI products"),
        }
        help_texts = {
            "has_conflict": _(
                "Tick this if you work for, are paid by or own part of the entity, one of its "
                "competitors or a maker of AI assistants. You will get no answers from this audit, "
                "and your ratings in it will stop counting for good. The fee for this audit alone "
                "is no conflict: name it under your ties."
            ),
        }
        widgets = {"interests": lines(3)}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.tags, levels = self.instance.languages_in_scope, self.instance.languages
        if self.instance.pk is None:
            earlier = declared_before(self.instance.judge, self.instance.audit)
            levels = earlier.pop("languages")
            self.initial = {**self.initial, **earlier}
        for tag, name in named_choices(self.tags, language_name):
            self.fields[f"language_{tag}"] = forms.ChoiceField(
                label=name,
                choices=[("", _("I do not read it")), *Proficiency.choices],
                initial=levels.get(tag),
                required=False,
            )

    def language_fields(self) -> list[forms.BoundField]:
        return [field for field in self if field.name.startswith("language_")]

    def clean(self) -> None:
        levels = {tag: self.cleaned_data.get(f"language_{tag}") for tag in self.tags}
        self.instance.languages = {tag: level for tag, level in levels.items() if level}


class ClosureForm(forms.Form):
    language = forms.ChoiceField(label=_("Language"), widget=forms.RadioSelect)
    reason = _words(
        _("Why no further judge can be found"),
        help_text=_("This can never be erased, so name no participant and retell no answer."),
    )

    def __init__(self, *args: Any, waiting: Mapping[str, int], **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        label = gettext("%(language)s: %(number)s waiting")
        language: Any = self.fields["language"]
        language.choices = [
            (tag, label % {"language": name, "number": intcomma(waiting[tag])})
            for tag, name in named_choices(waiting, language_name)
        ]
