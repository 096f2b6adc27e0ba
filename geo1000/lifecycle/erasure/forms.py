from django import forms
from django.utils.translation import gettext_lazy as _

LONGEST_SEARCH = 200


class FindParticipantForm(forms.Form):
    known_as = forms.CharField(
        label=_("Pseudonym, vendor’s id or contact details"), max_length=LONGEST_SEARCH
    )


class ErasureForm(forms.Form):
    confirm = forms.BooleanField(
        label=_("I understand that this cannot be undone"),
        error_messages={"required": _("Tick the box to confirm.")},
    )
