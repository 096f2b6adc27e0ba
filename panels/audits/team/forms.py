from typing import Any

from django import forms
from django.utils.text import format_lazy
from django.utils.translation import gettext_lazy as _

from panels.audits.models import Invitation, Role
from panels.audits.reasons import LONGEST_REASON
from panels.core import mail
from panels.core.forms import NamedChoiceField, RevisionForm
from panels.core.lengths import longest
from panels.core.models import User

DUTIES = {
    Role.LEAD: _("designs, freezes, manages the team and publishes"),
    Role.AUDITOR: _("records observations and checks participants' captures"),
    Role.JUDGE: _("rates answers blind; with no other role, sees only a code name"),
    Role.REVIEWER: _("assesses gates, walks escalations and approves cards"),
    Role.VIEWER: _("reads the results, as a client does"),
}


def roles_field() -> forms.MultipleChoiceField:
    return forms.MultipleChoiceField(
        label=_("Roles"),
        choices=[(role, format_lazy("{}: {}", role.label, duty)) for role, duty in DUTIES.items()],
        widget=forms.CheckboxSelectMultiple,
        error_messages={"required": _("Choose at least one role.")},
    )


class RolesForm(RevisionForm):
    roles = roles_field()


class InvitationForm(forms.Form):
    email = forms.EmailField(label=_("E-mail address"), max_length=longest(Invitation, "email"))
    by_email = forms.BooleanField(
        label=_("Send the invitation by e-mail"),
        help_text=_("Otherwise you get a link to pass on."),
        required=False,
        initial=True,
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        by_email = self.fields.pop("by_email")
        if mail.is_configured():
            self.fields["by_email"] = by_email


class TeamInvitationForm(InvitationForm):
    roles = roles_field()


class SiteInvitationForm(InvitationForm):
    may_create_audits = forms.BooleanField(label=_("May start audits"), required=False)


class AccessForm(forms.Form):
    is_active = forms.BooleanField(
        label=_("Active"),
        help_text=_("Deactivating signs them out and ends their API tokens. Their records stay."),
        required=False,
    )
    may_create_audits = forms.BooleanField(label=_("May start audits"), required=False)
    is_staff = forms.BooleanField(
        label=_("Administers the site"),
        help_text=_("They manage accounts. This opens no audit to them."),
        required=False,
    )


class PersonField(NamedChoiceField[User]):
    def label_from_instance(self, obj: User) -> str:
        return f"{obj.name} ({obj.email})"


class AppointmentForm(forms.Form):
    user = PersonField(
        User.objects.filter(is_active=True), label=_("New lead"), empty_label=_("Choose one")
    )
    reason = forms.CharField(label=_("Reason"), max_length=LONGEST_REASON)
