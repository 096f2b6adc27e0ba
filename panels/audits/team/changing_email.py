"""Changing an account's e-mail address: by a link sent to the new one, or by an administrator."""

import json
from functools import cached_property
from typing import Any
from urllib.parse import quote

from allauth.account.decorators import reauthentication_required
from allauth.account.models import EmailAddress
from allauth.decorators import rate_limit
from cryptography.fernet import InvalidToken
from django import forms
from django.core.exceptions import ValidationError
from django.db import transaction
from django.http import HttpRequest
from django.http.response import HttpResponseBase
from django.shortcuts import render
from django.template.loader import render_to_string
from django.urls import reverse_lazy
from django.utils import timezone
from django.utils.decorators import method_decorator
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from django.views.decorators.cache import never_cache

from panels.audits.models import Invitation
from panels.audits.team.administration import lock_accounts, require_administrator
from panels.audits.team.members import tell_their_audits
from panels.audits.team.site_views import PersonPage
from panels.core import mail
from panels.core.accounts.forms import NewAccountForm
from panels.core.accounts.links import LIFETIME, DeadLink
from panels.core.errors import Refused
from panels.core.keys import cipher_for, site_link
from panels.core.models import User
from panels.core.shown import Shown
from panels.core.web import ActionView

PURPOSE = "new e-mail address"


def require_mail(actor: User) -> None:
    if mail.is_configured():
        return
    if actor.is_staff:
        raise Refused(gettext("This site sends no e-mail. Change your address under “People”."))
    raise Refused(
        gettext("This site sends no e-mail. Ask an administrator to change your address.")
    )


def send_link(email: str, *, actor: User) -> None:
    """It reads the same whether or not the address has an account."""
    require_mail(actor)
    email = User.objects.normalize_email(email)
    if email == actor.email:
        raise ValidationError({"email": _("That is your address already.")})
    link = f"{site_link('team:confirm_email')}?key={key_for(email, actor)}"
    body = render_to_string("accounts/new_email_mail.txt", {"link": link})
    mail.send_mail(email, _("Confirm your new address for GEO-1000"), body)


def key_for(email: str, user: User) -> str:
    sealed = cipher_for(PURPOSE).encrypt(json.dumps([email, _state_of(user)]).encode())
    return quote(sealed)


def address_in(key: str, actor: User) -> str | None:
    """None unless the link is this user's, and their account has not changed since it was sent."""
    try:
        opened = cipher_for(PURPOSE).decrypt(key.encode(), int(LIFETIME.total_seconds()))
    except InvalidToken:
        return None
    email, state = json.loads(opened)
    return email if state == _state_of(actor) else None


@transaction.atomic
def confirm(key: str, *, actor: User) -> None:
    user = lock_accounts(actor, actor)[actor.pk]
    if (email := address_in(key, user)) is None:
        raise DeadLink
    _change(user, email, actor)


@transaction.atomic
def set_email(user: User, email: str, *, actor: User) -> User:
    stored = lock_accounts(user, actor)
    require_administrator(stored[actor.pk])
    _change(stored[user.pk], User.objects.normalize_email(email), actor)
    return stored[user.pk]


def _state_of(user: User) -> list[float]:
    """A new address, name or password changes it."""
    return [user.pk, len(user.former_names), user.keys_valid_from.timestamp()]


def _change(user: User, email: str, actor: User) -> None:
    before = user.email
    if email == before:
        return
    if User.objects.filter(email=email).exists():
        raise ValidationError({"email": _("Another account has this address.")})
    user.email = email
    user.former_names.append(before)
    user.full_clean()
    vars(user).update(_history_user=actor)
    user.save()
    # Whoever has the old mailbox next must get neither this account nor its invitations.
    EmailAddress.objects.filter(user=user).delete()
    Invitation.live().filter(email=before).update(ended_at=timezone.now())
    tell_their_audits(user, "team.email_changed", actor)
    with mail.language_of(user):
        body = render_to_string("accounts/changed_email_mail.txt", {"email": email})
        mail.send_mail(before, _("Your address for GEO-1000 has changed"), body)


class EmailForm(forms.Form):
    email = NewAccountForm.base_fields["email"]


@method_decorator([reauthentication_required, rate_limit(action="manage_email")], "dispatch")
class OwnEmail(ActionView[EmailForm]):
    form_class = EmailForm
    title = _("Change your e-mail address")
    explanation = _("The site sends a link to the new address. Nothing changes until you open it.")
    button = _("Send the link")
    done = _("The link is on its way. It works once, within a day.")
    back = reverse_lazy("accounts:account")

    def require_possible(self) -> None:
        require_mail(self.actor)

    def perform(self, form: EmailForm) -> None:
        send_link(actor=self.actor, **form.cleaned_data)


@method_decorator(never_cache, "dispatch")
class ConfirmEmail(ActionView[forms.Form]):
    explanation = _("From then on, you sign in with it.")
    button = _("Change the address")
    done = _("The account is saved.")
    back = reverse_lazy("accounts:account")

    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        self.key = request.GET.get("key", "")
        if (email := address_in(self.key, self.actor)) is None:
            return render(request, "accounts/dead_link.html", status=404)
        self.title = gettext("Change your address to %(email)s?") % {"email": email}
        return super().dispatch(request, *args, **kwargs)

    def perform(self, form: forms.Form) -> None:
        confirm(self.key, actor=self.actor)


class PersonsEmail(PersonPage, ActionView[EmailForm]):
    form_class = EmailForm
    explanation = _(
        "Whoever has the new address can reset this account's password, so the ledger of each of "
        "their audits records that you changed it."
    )
    done = _("The account is saved.")

    @cached_property
    def title(self) -> str:  # type: ignore[override]
        return gettext("E-mail address of %(name)s") % {"name": self.person.name}

    def get_initial(self) -> dict[str, Any]:
        return {"email": self.person.email}

    def shown(self) -> Shown:
        return {_("E-mail address"): User.objects.get(pk=self.person.pk).email}

    def lock(self) -> None:
        lock_accounts(self.person, self.actor)

    def perform(self, form: EmailForm) -> None:
        set_email(self.person, actor=self.actor, **form.cleaned_data)
