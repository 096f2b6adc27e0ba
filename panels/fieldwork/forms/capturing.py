from django import forms
from django.utils.text import format_lazy
from django.utils.translation import gettext_lazy as _

from panels.core.forms import lines
from panels.fieldwork import evidence
from panels.fieldwork.capture import Capture
from panels.fieldwork.models import Observation
from panels.tables.limits import MB


class ConsentForm(forms.Form):
    agree = forms.BooleanField()


class Pictures(forms.FileInput):
    allow_multiple_selected = True


class LocalTime(forms.DateTimeInput):
    input_type = "datetime-local"


class AnswerForm(forms.Form):
    answer = forms.CharField(
        label=_("The first answer"),
        help_text=_("Paste all of it, unchanged, even if it is wrong or a refusal."),
        widget=lines(9, spellcheck="false"),
        strip=False,
        required=False,
    )
    access_failure = forms.BooleanField(
        label=_("I could not reach the product"),
        help_text=_("For example, it was blocked or did not load. Say above what you saw."),
        required=False,
    )
    screenshots = forms.Field(
        label=_("Screenshots"),
        help_text=format_lazy(
            _("Up to {count} pictures of {size} MB each. Leave your name and account out of them."),
            count=evidence.MOST_FILES,
            size=evidence.FILE_BYTES // MB,
        ),
        widget=Pictures(
            {
                "accept": ",".join(evidence.MEDIA_TYPES.values()),
                "data-most-bytes": evidence.FILE_BYTES,
            }
        ),
        required=False,
    )
    links = forms.CharField(
        label=_("Links that the answer cited"),
        help_text=_("One on each line."),
        widget=lines(2, dir="ltr", autocapitalize="none"),
        required=False,
    )
    model_label = forms.CharField(
        label=_("Model name on the screen"),
        help_text=_("This and the plan are kept for good, so write nothing about yourself."),
        widget=forms.TextInput({"autocomplete": "off"}),
        required=False,
    )
    plan = forms.CharField(label=_("Plan, such as free or paid"), required=False)
    # The page's script sends an instant. Without it, the time is in the site's zone.
    observed_at = forms.DateTimeField(
        label=_("When you asked"),
        help_text=_("Leave it empty if you asked just now."),
        widget=LocalTime,
        required=False,
    )

    def capture(self) -> Capture:
        given = {name: value for name, value in self.cleaned_data.items() if name != "rank"}
        # A browser sends each line break of a text box as CR LF.
        given["answer"] = given["answer"].replace("\r\n", "\n")
        given["screenshots"] = given["screenshots"] or []
        given["links"] = given["links"].split()
        return Capture(**given)


class CaptureForm(AnswerForm):
    prompt = forms.IntegerField(widget=forms.HiddenInput)
    rank = forms.IntegerField(widget=forms.HiddenInput, min_value=0)


class AuditorCaptureForm(CaptureForm):
    asker = forms.ChoiceField(
        label=_("Whose answer is it?"),
        help_text=_(
            "However many slots you ask in yourself, you count as one person, and weigh only in "
            "the country and language of your first."
        ),
        choices=[
            (Observation.Asker.PARTICIPANT, _("A participant’s, who asks in no other slot")),
            (Observation.Asker.AUDITOR, _("My own: I asked the question myself")),
        ],
        widget=forms.RadioSelect,
        error_messages={"required": _("Say whose answer it is.")},
    )
