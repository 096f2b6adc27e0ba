from datetime import date

from django import forms
from django.core.validators import MaxValueValidator
from django.utils.translation import gettext_lazy as _

from panels.audits.questions.rhythm import Rhythm, periods
from panels.audits.waves import MOST_WAVES, Period
from panels.core.forms import DateInput

LONGEST_WAVE = 366
LAST_FIRST_DAY = date(9000, 1, 1)  # The calendar must have room for every wave.


class RhythmForm(forms.Form):
    rhythm = forms.ChoiceField(
        label=_("How often"), choices=Rhythm.choices, widget=forms.RadioSelect
    )
    count = forms.IntegerField(label=_("Number of waves"), min_value=1, max_value=MOST_WAVES)
    first = forms.DateField(
        label=_("First day"), widget=DateInput(), validators=[MaxValueValidator(LAST_FIRST_DAY)]
    )
    days = forms.IntegerField(
        label=_("Days that a wave lasts"), min_value=1, max_value=LONGEST_WAVE
    )

    @property
    def periods(self) -> list[Period]:
        return periods(**{name: self.cleaned_data[name] for name in RhythmForm.base_fields})
