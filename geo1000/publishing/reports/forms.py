from django import forms
from django.utils.translation import gettext_lazy as _

from geo1000.publishing.models import ReportLink
from geo1000.publishing.models.reports import LONGEST_NAME
from panels.fieldwork.evidence import MEDIA_TYPES


class ReportForm(forms.Form):
    last_wave = forms.TypedChoiceField(label=_("Cover every wave up to"), coerce=int)
    client = forms.CharField(label=_("Prepared for"), max_length=LONGEST_NAME, required=False)
    logo = forms.FileField(
        label=_("Your logo"),
        help_text=_("PNG, JPEG or WebP, up to 1 MB. It is shown on white."),
        required=False,
        widget=forms.FileInput({"accept": ",".join(MEDIA_TYPES.values())}),
    )
    without_logo = forms.BooleanField(
        label=_("Leave out the last report’s logo"),
        help_text=_("Otherwise it is used again, unless you choose another."),
        required=False,
    )
    consent_covers = forms.BooleanField(
        label=_("Participants agreed that a client may read their answers"),
        help_text=_(
            "Otherwise none of theirs is quoted. Whoever agreed to this site’s standard text "
            "is never quoted, since it names only the team and its judges as readers."
        ),
        required=False,
    )


class LinkForm(forms.Form):
    recipient = forms.CharField(
        label=_("Who it is for"),
        help_text=_(
            "Only the team sees this. Give each reader a link, so that you can revoke one."
        ),
        max_length=LONGEST_NAME,
    )
    days = forms.IntegerField(
        label=_("Days until it expires"),
        initial=ReportLink.DEFAULT_DAYS,
        min_value=1,
        max_value=ReportLink.MOST_DAYS,
    )


class PublicForm(forms.Form):
    with_quotes = forms.BooleanField(
        label=_("Make its quotes public too"),
        help_text=_(
            "With the pages that they cite, and what was done about them. "
            "Participants’ answers stay private either way."
        ),
        required=False,
    )
