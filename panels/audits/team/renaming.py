"""Changing one's own name: the action, its page and its endpoint."""

from typing import Any

from django import forms
from django.db import transaction
from django.urls import reverse_lazy
from django.utils.translation import gettext_lazy as _
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from panels.audits.team.members import tell_their_audits
from panels.audits.tokens.authentication import SessionOnly
from panels.core.accounts.forms import NewAccountForm
from panels.core.api.endpoints import Endpoint
from panels.core.models import User
from panels.core.web import ActionView


@transaction.atomic
def rename(name: str, *, actor: User) -> User:
    """Earlier records show the new name too, so each of their audits' ledgers keeps the old one."""
    user = User.objects.select_for_update(no_key=True).get(pk=actor.pk)
    if name != user.name:
        before, user.name = user.name, name
        user.former_names.append(before)
        user.full_clean()
        vars(user).update(_history_user=actor)
        user.save()
        tell_their_audits(user, "team.member_renamed", actor, before=before, after=name)
    return user


class NameForm(forms.Form):
    name = NewAccountForm.base_fields["name"]


class RenamePage(ActionView[NameForm]):
    form_class = NameForm
    title = _("Change your name")
    explanation = _(
        "Your earlier work will show the new name too. The ledger of each of your audits records "
        "the change."
    )
    done = _("The account is saved.")
    back = reverse_lazy("accounts:account")

    def get_initial(self) -> dict[str, Any]:
        return {"name": self.actor.name}

    def perform(self, form: NameForm) -> None:
        rename(actor=self.actor, **form.cleaned_data)


class OwnNameSerializer(serializers.ModelSerializer[User]):
    class Meta:
        model = User
        fields = ["name"]


class RenameEndpoint(SessionOnly, Endpoint[User]):
    serializer_class = OwnNameSerializer

    def put(self, request: Request) -> Response:
        """Change your own name. Not for API tokens."""
        return Response(self.get_serializer(rename(actor=self.actor, **self.sent())).data)
