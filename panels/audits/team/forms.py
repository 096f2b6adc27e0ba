from typing import Any

from django import forms
from django.utils.text import format_lazy
from django.utils.translation import gettext_lazy as _

from panels.audits.choices import language_choices
from panels.audits.models import Audit, Invitation, Organisation, Role
from panels.audits.reasons import LONGEST_REASON
from panels.audits.team.organisations import repeats_by_language
from panels.core import mail
from panels.core.forms import NamedChoiceField, RecordForm, RevisionForm, offer
from panels.core.imports.forms import UploadForm
from panels.core.lengths import longest
from panels.core.models import User
from panels.core.names import language_name, named_choices

DUTIES = {
    Role.LEAD: _("designs, freezes, manages the team and publishes"),
    Role.AUDITOR: _("records observations and checks participants' captures"),
    Role.JUDGE: _("rates answers blind; with no other role, sees only a code name"),
    Role.REVIEWER: _("assesses gates, walks escalations and approves cards"),
    Role.VIEWER: _("reads the results, as a client does"),
    Role.COORDINATOR: _("sees how far their organisation's people have come, and nothing else"),
}


def roles_field() -> forms.MultipleChoiceField:
    return forms.MultipleChoiceField(
        label=_("Roles"),
        choices=[(role, format_lazy("{}: {}", role.label, duty)) for role, duty in DUTIES.items()],
        widget=forms.CheckboxSelectMultiple,
        error_messages={"required": _("Choose at least one role.")},
    )


class PlaceForm(forms.Form):
    """Someone's place in a team. A team without organisations is asked only for roles."""

    roles = roles_field()
    organisation = NamedChoiceField(
        Organisation.objects.none(), label=_("Organisation"), required=False, empty_label=_("None")
    )
    languages = forms.MultipleChoiceField(
        label=_("Languages"),
        help_text=_("They are filled in for a judge to confirm."),
        widget=forms.CheckboxSelectMultiple,
        required=False,
    )

    def __init__(self, *args: Any, audit: Audit, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if audit.organisations.exists():
            offer(self, organisation=audit.organisations.all(), languages=language_choices(audit))
        else:
            del self.fields["organisation"], self.fields["languages"]


class RolesForm(PlaceForm, RevisionForm):
    pass


class OrganisationForm(RecordForm[Organisation]):
    class Meta:
        model = Organisation
        fields = ["name"]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.counts = repeats_by_language(self.instance.audit)
        for tag, name in named_choices(self.counts, language_name):
            self.fields[f"repeat_{tag}"] = forms.IntegerField(
                label=_("Own repeat in %(language)s") % {"language": name},
                initial=self.instance.repeats.get(tag),
                min_value=1,
                max_value=self.counts[tag],
                required=False,
            )

    def clean(self) -> None:
        typed = {tag: self.cleaned_data.get(f"repeat_{tag}") for tag in self.counts}
        self.instance.repeats = {tag: repeat for tag, repeat in typed.items() if repeat}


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


class TeamInvitationForm(PlaceForm, InvitationForm):
    pass


class InvitationTableForm(UploadForm):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if mail.is_configured():
            self.fields["by_email"] = forms.BooleanField(
                label=_("Send the invitations by e-mail"),
                help_text=_("Otherwise you get a file of links to pass on."),
                required=False,
                initial=True,
            )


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
