from functools import cached_property
from typing import Any, TypeVar

from allauth.account.utils import perform_login
from allauth.mfa.utils import is_mfa_enabled
from django.contrib.auth import logout
from django.contrib.auth.decorators import login_not_required
from django.forms import BaseForm, Form
from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import render
from django.template.loader import render_to_string
from django.utils.decorators import method_decorator
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from django.views.decorators.cache import never_cache
from django.views.generic import TemplateView
from django_stubs_ext import StrOrPromise

from panels.core.accounts import links
from panels.core.accounts.forms import NewAccountForm
from panels.core.act_once import Receipt
from panels.core.models import Key, SetupLink, SignInLink, User
from panels.core.web import ActionView, SignedIn

AnyForm = TypeVar("AnyForm", bound=BaseForm)


@method_decorator([login_not_required, never_cache], "dispatch")
class LinkPage(ActionView[AnyForm]):
    """The page behind a private link. Fetching it uses nothing up, as mail scanners do that."""

    @property
    def link(self) -> Key | None:
        raise NotImplementedError

    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        if self.link is None:
            return render(request, "accounts/dead_link.html", status=404)
        return super().dispatch(request, *args, **kwargs)

    def sign_in(self, user: User) -> str:
        """The next address, which is allauth's second step if the user has one."""
        logout(self.request)
        response: HttpResponse = perform_login(self.request, user)
        return response["Location"]


@method_decorator(never_cache, "dispatch")
class SecretPage(ActionView[AnyForm]):
    """If `perform` sets `secret`, the reply shows it: it is never kept in a session or cookie."""

    secret: str | None = None
    secret_title: StrOrPromise
    secret_advice: StrOrPromise

    def form_valid(self, form: AnyForm) -> HttpResponse:
        response = super().form_valid(form)
        if self.secret is None:
            return response
        context = self.get_context_data(form=form)
        return Receipt(render_to_string("accounts/secret.html", context, self.request))


class Setup(LinkPage[NewAccountForm]):
    form_class = NewAccountForm
    title = _("Set up GEO-1000")
    explanation = _("Create the first account. It administers the site, and invites the others.")
    button = _("Create the account")

    @property
    def link(self) -> SetupLink | None:
        return SetupLink.find(self.kwargs["key"]) if links.is_unclaimed() else None

    def perform(self, form: NewAccountForm) -> str:
        return self.sign_in(links.claim_site(self.kwargs["key"], **form.cleaned_data))


class SignInByLink(LinkPage[Form]):
    explanation = _("This link works once.")
    button = _("Sign in")

    @cached_property
    def link(self) -> SignInLink | None:
        return SignInLink.find(self.kwargs["key"])

    @cached_property
    def title(self) -> str:  # type: ignore[override]
        assert self.link
        return gettext("Sign in as %(name)s") % {"name": self.link.user.name}

    def perform(self, form: Form) -> str:
        return self.sign_in(links.use_sign_in_link(self.kwargs["key"]))


class Account(SignedIn, TemplateView):
    template_name = "accounts/account.html"

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return super().get_context_data(second_step=is_mfa_enabled(self.actor))
