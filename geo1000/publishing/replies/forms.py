from typing import Any

from django import forms
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from geo1000.publishing.replies.models import ReplyLink
from geo1000.publishing.views import PUBLIC_REASON, reason_field
from panels.core.forms import lines
from panels.method.vocabulary import Party

SHOWN = {"failed": _("Answers that failed"), "disputed": _("Disputed"), "all": _("All answers")}


class OfferForm(forms.Form):
    name = forms.ChoiceField(label=_("Who may reply"))
    days = forms.IntegerField(
        label=_("Days until the deadline"),
        help_text=_("The card gives the day of the link and its deadline."),
        initial=ReplyLink.DEFAULT_DAYS,
        min_value=1,
        max_value=ReplyLink.MOST_DAYS,
    )

    def __init__(self, *args: Any, parties: list[tuple[Party, str]], **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        labels = {Party.PRODUCT: gettext("The vendor of %(name)s"), Party.ENTITY: "%(name)s"}
        field: Any = self.fields["name"]
        field.choices = [
            (f"{kind}:{name}", labels[kind] % {"name": name}) for kind, name in parties
        ]


class ErasureForm(forms.Form):
    reason = reason_field(_("Why is it erased?"), PUBLIC_REASON)


# The actions hold the limits: a browser sends each line break as two characters.
class DisputeForm(forms.Form):
    evidence = forms.CharField(label=_("Why the verdict is wrong"), widget=lines(8))


class StatementForm(forms.Form):
    statement = forms.CharField(label=_("Your statement"), widget=lines(12))
