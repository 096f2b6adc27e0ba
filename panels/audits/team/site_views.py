"""The site's administration. It knows audits only by their code names."""

from functools import cached_property
from typing import Any

from django.forms import Form, model_to_dict
from django.http import HttpRequest
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404
from django.urls import reverse_lazy
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from django.views.generic import ListView, View

from panels.audits.models import Audit
from panels.audits.team import administration, invitations
from panels.audits.team.forms import AccessForm, AppointmentForm, SiteInvitationForm
from panels.audits.team.views import Inviting, Revoking
from panels.core.accounts.views import SecretPage
from panels.core.models import User
from panels.core.names import alphabetical
from panels.core.shown import Shown
from panels.core.web import ActionView, SignedIn
from panels.tables.spelling import words


class SitePage(SignedIn, View):
    audit: Any = None
    back = reverse_lazy("team:people")

    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        administration.require_administrator(self.actor)
        return super().dispatch(request, *args, **kwargs)


class People(SitePage, ListView[User]):
    template_name = "team/people.html"
    context_object_name = "people"
    paginate_by = 100

    def get_queryset(self) -> list[User]:  # type: ignore[override]
        # The databases know neither Turkish case nor the reader's alphabet.
        sought = " ".join(words(self.request.GET.get("q", "")))
        everyone = User.objects.order_by("pk")
        found = [user for user in everyone if sought in " ".join(words(f"{user} {user.email}"))]
        return sorted(found, key=lambda user: (not user.is_active, alphabetical(user.name)))

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return super().get_context_data(
            invitations=invitations.pending().filter(audit=None),
            without_lead=administration.audits_without_lead().prefetch_related("memberships__user"),
        )


class PersonPage(SitePage):
    @cached_property
    def person(self) -> User:
        return get_object_or_404(User, pk=self.kwargs["user"])


class Access(PersonPage, ActionView[AccessForm]):
    form_class = AccessForm
    template_name = "team/access.html"
    done = _("The account is saved.")

    @cached_property
    def title(self) -> str:  # type: ignore[override]
        return f"{self.person.name} ({self.person.email})"

    def get_initial(self) -> dict[str, Any]:
        return model_to_dict(self.person, administration.ACCESS)

    def shown(self) -> Shown:
        stored = User.objects.values(*administration.ACCESS).get(pk=self.person.pk)
        return {AccessForm.base_fields[name].label: value for name, value in stored.items()}

    def lock(self) -> None:
        administration.lock_accounts(self.person, self.actor)

    def perform(self, form: AccessForm) -> None:
        administration.set_access(self.person, actor=self.actor, **form.cleaned_data)


class ResetLink(PersonPage, SecretPage[Form]):
    explanation = _(
        "Whoever holds the link can choose this account's password, so the ledger of each of "
        "their audits records that you made it."
    )
    button = _("Make the link")
    secret_title = _("Password reset link")
    secret_advice = _("Send this link to that person only. It works once, within a day.")

    @cached_property
    def title(self) -> str:  # type: ignore[override]
        return gettext("Password reset link for %(name)s") % {"name": self.person.name}

    def require_possible(self) -> None:
        administration.require_active(self.person)

    def perform(self, form: Form) -> None:
        self.secret = administration.issue_reset_link(self.person, actor=self.actor)


class Invite(SitePage, Inviting):
    form_class = SiteInvitationForm
    explanation = _("This gives an account. The lead of an audit invites people to its roles.")


class Revoke(SitePage, Revoking):
    pass


class AppointLead(SitePage, ActionView[AppointmentForm]):
    form_class = AppointmentForm
    explanation = _("The audit's ledger and history will show that you did this.")
    button = _("Appoint the lead")
    done = _("The audit has a lead again.")

    @cached_property
    def stranded(self) -> Audit:
        return get_object_or_404(administration.audits_without_lead(), pk=self.kwargs["audit"])

    @cached_property
    def title(self) -> str:  # type: ignore[override]
        return gettext("Appoint a lead for audit %(code)s") % {"code": self.stranded.code_name}

    def perform(self, form: AppointmentForm) -> None:
        administration.appoint_lead(self.stranded, actor=self.actor, **form.cleaned_data)
