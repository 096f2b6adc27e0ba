from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from completion_eval.completions.metrics import LAST_RANK
from completion_eval.models import RULE, Evaluation
from completion_eval.reports import MOST_K
from panels.audits.permissions import Permission, audits_for
from panels.core.forms import NamedChoiceField, RecordForm
from panels.core.imports.forms import UploadForm
from panels.core.models import User

LONGEST_NAME = 100  # of a file in the report
LONGEST_REASON = 1_000
RULE_HINTS = {
    "min_coverage": _("The share of questions that must get an answer, such as 0.7 for 70 in 100."),
    "max_wrong": _("A number of answers, such as 1."),
}


def reason_field(**options: Any) -> forms.CharField:
    return forms.CharField(label=_("Reason"), max_length=LONGEST_REASON, **options)


class NewEvaluationForm(forms.ModelForm[Evaluation]):
    class Meta:
        model = Evaluation
        fields = ["name", "kind", "audit", *RULE]
        field_classes = {"audit": NamedChoiceField}
        widgets = {
            "kind": forms.RadioSelect,
            **dict.fromkeys(RULE, forms.NumberInput({"placeholder": " "})),
        }
        help_texts = RULE_HINTS | {
            "kind": _(
                "Answers are questions marked correct, wrong or unanswered. Completions and TREC"
                " runs are ranked suggestions, as JSON Lines or in TREC’s format."
            ),
            "audit": _("Those who can read the audit's results will see this evaluation too."),
        }

    def __init__(self, actor: User, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        audit: Any = self.fields["audit"]
        audit.queryset = audits_for(actor, Permission.MANAGE)
        audit.empty_label = _("None: only you can see it")


class EvaluationForm(RecordForm[Evaluation]):
    reason = reason_field(required=False, help_text=_("Needed to change the rule after results."))

    class Meta:
        model = Evaluation
        fields = ["name", *RULE]
        help_texts = RULE_HINTS

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        if self.instance.kind != Evaluation.Kind.ANSWERS:
            for name in (*RULE, "reason"):
                del self.fields[name]


class FileForm(UploadForm):
    name = forms.CharField(
        label=_("Name in the report"),
        max_length=LONGEST_NAME,
        required=False,
        help_text=_("Leave this empty to use the file's name."),
    )


class ReportForm(forms.Form):
    """How a report is to be read. It changes nothing."""

    baseline = forms.CharField(required=False, strip=False, widget=forms.HiddenInput)
    k = forms.CharField(
        label=_("Top-k for"), required=False, widget=forms.TextInput({"placeholder": "1, 5, 10"})
    )
    cutoff = forms.IntegerField(
        label=_("Last rank that counts in MRR"), required=False, min_value=1, max_value=LAST_RANK
    )

    def clean_k(self) -> list[int]:
        ranks = self.cleaned_data["k"].replace(",", " ").split()
        if len(ranks) > MOST_K:
            raise forms.ValidationError(_("Give at most %(most)s ranks.") % {"most": MOST_K})
        return [self.fields["cutoff"].clean(rank) for rank in ranks]


class WithdrawForm(forms.Form):
    reason = reason_field()
