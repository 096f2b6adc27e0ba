from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from panels.audits.models import Audit
from panels.core.codes import choices
from panels.core.forms import lines, offer
from panels.core.names import alphabetical, country_name, language_name, named_choices
from panels.judging.known_answers.drafts import Drafts
from panels.judging.models.known_answers import RIGHT_OUTCOMES, Use
from panels.judging.record_rules import LONGEST_TEXT


class UseForm(forms.Form):
    use = forms.ChoiceField(
        label=_("Use"),
        choices=[
            (Use.PRACTICE.value, _("Practice: judges must pass these before they rate")),
            (Use.GOLD.value, _("Gold: mixed unseen among real answers")),
        ],
        widget=forms.RadioSelect,
    )
    explanation = forms.CharField(
        label=_("Why that outcome is right"),
        help_text=_("A judge reads this after a practice item, and never after a gold one."),
        max_length=LONGEST_TEXT,
        widget=lines(3),
        required=False,
    )


class SettledForm(UseForm):
    observation = forms.CharField(label=_("The answer’s id"), max_length=100)
    field_order = ["observation"]


class WrittenForm(UseForm):
    language = forms.ChoiceField(label=_("Language"))
    question = forms.ChoiceField(label=_("Question"))
    entity = forms.ChoiceField(label=_("Entity"))
    country = forms.ChoiceField(
        label=_("Country"), choices=[("", _("Where most speakers are"))], required=False
    )
    answer = forms.CharField(
        label=_("Answer"),
        help_text=_("Write it as an assistant would, or judges will know it by its style."),
        widget=lines(8),
    )
    links = forms.CharField(label=_("Cited links"), widget=lines(2), required=False)
    outcome = forms.ChoiceField(
        label=_("Right outcome"), choices=choices(RIGHT_OUTCOMES), widget=forms.RadioSelect
    )
    field_order = ["use", "language", "question", "entity", "country", "answer", "links", "outcome"]

    def __init__(self, *args: Any, audit: Audit, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        askings = Drafts(audit).askings
        questions = dict.fromkeys(one.question.name for one in askings)
        entities = sorted({one.entity.name for one in askings if one.entity}, key=alphabetical)
        offer(
            self,
            language=named_choices({one.language.tag for one in askings}, language_name),
            question=zip(questions, questions, strict=True),
            entity=zip(entities, entities, strict=True),
            country=named_choices(
                {*audit.cell_set.values_list("country", flat=True)}, country_name
            ),
        )
        del self.fields["country" if audit.is_question_audit else "entity"]

    def clean_links(self) -> list[str]:
        return str(self.cleaned_data["links"]).split()
