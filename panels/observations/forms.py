from django import forms
from django.utils.translation import gettext_lazy as _

from panels.core.codes import choices
from panels.core.forms import RevisionForm, lines
from panels.core.imports.forms import UploadForm
from panels.method.vocabulary import Invalidity

LONGEST_NOTE = 2_000
LONGEST_PREFIX = 30


class NoteForm(forms.Form):
    note = forms.CharField(label=_("Note"), required=False, max_length=LONGEST_NOTE)


class ValidityForm(NoteForm, RevisionForm):
    reason = forms.ChoiceField(
        label=_("Did it follow the protocol?"),
        help_text=_("What the answer says is never a reason."),
        choices=[("valid", _("Yes, it is valid")), *choices(Invalidity)],
        widget=forms.RadioSelect,
    )
    field_order = ["reason", "note"]

    def clean_reason(self) -> str:
        reason: str = self.cleaned_data["reason"]
        return "" if reason == "valid" else reason


class TagsForm(forms.Form):
    tags = forms.CharField(
        label=_("Tags"),
        help_text=_("One on each line. Auditors see them, so keep verdicts out."),
        widget=lines(3),
        required=False,
        max_length=LONGEST_NOTE,
    )


class DecisionForm(NoteForm):
    request = forms.IntegerField(widget=forms.HiddenInput)
    decision = forms.ChoiceField(
        choices=[("approve", _("Approve")), ("reject", _("Reject"))], widget=forms.HiddenInput
    )


class ImportForm(UploadForm):
    file = forms.FileField(label=_("File"), help_text=_("CSV, TSV, XLSX or JSON."))
    id_prefix = forms.CharField(
        label=_("Prefix"),
        help_text=_("Goes before the file’s ids, to keep them apart from those of another file."),
        required=False,
        max_length=LONGEST_PREFIX,
    )
    without_drift = forms.BooleanField(
        label=_("The file does not record whether an answer kept to the prompt’s language"),
        help_text=_("Where a judged row has no drift, “Cannot tell” is stored."),
        required=False,
    )


class AnswerImportForm(ImportForm):
    without_error = forms.BooleanField(
        label=_("The file does not record the kind of each error"),
        help_text=_("Tick these two only if the file has such a column, with gaps in it."),
        required=False,
    )
