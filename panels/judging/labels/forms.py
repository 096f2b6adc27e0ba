from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from panels.audits.models import Audit
from panels.collecting.models.run import MOST_CHECKS
from panels.core.forms import RecordForm, lines
from panels.core.names import by_name, language_name


class PlanForm(RecordForm[Audit]):
    class Meta:
        model = Audit
        fields = ("assisted", "label_model", "label_instructions")
        widgets = {"label_instructions": lines(8)}
        help_texts = {
            "label_model": _("Leave it empty if a connection labels the answers."),
            "label_instructions": _(
                "For imported labels, give those that the model had. A connection gets the usual"
                " ones if you leave this empty. The card publishes them."
            ),
        }


class OpeningForm(forms.Form):
    languages = forms.MultipleChoiceField(label=_("Languages"), widget=forms.CheckboxSelectMultiple)

    def __init__(self, tags: list[str], judged_by_reader: list[str], **kwargs: Any) -> None:
        super().__init__(**kwargs)
        field: Any = self.fields["languages"]
        field.choices = [(tag, language_name(tag)) for tag in by_name(tags, language_name)]
        field.initial = [tag for tag in tags if tag not in judged_by_reader]


class BudgetForm(forms.Form):
    budget = forms.IntegerField(
        label=_("Budget"),
        help_text=_(
            "The number of checks to expect, besides those that are certain. A budget under the"
            " table’s first may buy no score."
        ),
        min_value=1,
        max_value=MOST_CHECKS,
    )
    end_labelling = forms.BooleanField(
        label=_("End the labelling, and let people check every answer that has no label"),
        help_text=_("Do this only if the judge model cannot finish. The history records it."),
        required=False,
    )

    def __init__(self, *, is_labelling: bool, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        if not is_labelling:
            del self.fields["end_labelling"]
