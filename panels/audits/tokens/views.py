from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse_lazy
from django.utils.translation import gettext_lazy as _
from django.views.generic import View

from panels.audits.models import ApiToken, Audit
from panels.audits.permissions import audits_for
from panels.audits.tokens import actions
from panels.core.accounts.views import SecretPage
from panels.core.forms import NamedChoiceField, offer
from panels.core.lengths import longest
from panels.core.web import SignedIn


class TokenForm(forms.Form):
    name = forms.CharField(label=_("What it is for"), max_length=longest(ApiToken, "name"))
    scope = forms.ChoiceField(
        label=_("Access"),
        choices=ApiToken.Scope.choices,
        initial=ApiToken.Scope.READ,
        widget=forms.RadioSelect,
    )
    audit = NamedChoiceField(
        Audit.objects.none(),
        label=_("Only for this audit"),
        empty_label=_("All my audits"),
        to_field_name="slug",
        required=False,
    )
    days = forms.IntegerField(
        label=_("Days until it expires"),
        initial=actions.DEFAULT_DAYS,
        min_value=1,
        max_value=actions.MOST_DAYS,
    )


class Tokens(SecretPage[TokenForm]):
    form_class = TokenForm
    template_name = "accounts/tokens.html"
    title = _("API tokens")
    explanation = _(
        "A token lets a program act as you, with no more than your roles allow. "
        "Changing your password ends all your tokens."
    )
    button = _("Make the token")
    secret_title = _("Your new token")
    secret_advice = _(
        "Copy it now: it is not shown again. Send it as the header “Authorization: Bearer TOKEN”."
    )
    back = reverse_lazy("tokens:list")

    def get_form(self, form_class: Any = None) -> TokenForm:
        form = super().get_form(form_class)
        offer(form, audit=audits_for(self.actor))
        return form

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return super().get_context_data(tokens=actions.tokens_of(self.actor), **kwargs)

    def perform(self, form: TokenForm) -> None:
        self.secret = actions.create_token(actor=self.actor, **form.cleaned_data)[1]


class Revoke(SignedIn, View):
    def post(self, request: HttpRequest, token: int) -> HttpResponse:
        own = get_object_or_404(actions.tokens_of(self.actor), pk=token)
        actions.revoke_token(own, actor=self.actor)
        messages.success(request, _("The token is revoked."))
        return redirect("tokens:list")
