"""An audit's team, and the pages of an invitation."""

from functools import cached_property
from typing import Any

from django.forms import Form
from django.http import HttpRequest, StreamingHttpResponse
from django.shortcuts import get_object_or_404
from django.urls import reverse
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from django.views.generic import TemplateView

from panels.audits.models import Invitation, Organisation
from panels.audits.permissions import Permission, permissions_of
from panels.audits.team import invitation_tables, invitations, members, organisations
from panels.audits.team.forms import (
    InvitationForm,
    InvitationTableForm,
    OrganisationForm,
    RolesForm,
    TeamInvitationForm,
)
from panels.audits.web import AuditPage
from panels.core.accounts.forms import NewAccountForm
from panels.core.accounts.views import LinkPage, SecretPage
from panels.core.imports.views import ImportView
from panels.core.shown import Shown
from panels.core.web import ActionView


class TeamPage(AuditPage):
    permission = Permission.MANAGE

    @property
    def back(self) -> str:
        """The team's page, unless the lead has just given it up."""
        still_leads = self.permission in permissions_of(self.actor, self.audit)
        return reverse("audits:team", args=[self.audit.slug]) if still_leads else "/"


class Team(TeamPage, TemplateView):
    template_name = "team/team.html"

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return super().get_context_data(
            members=members.members_of(self.audit),
            invitations=invitations.pending().filter(audit=self.audit),
            organisations=organisations.organisations_of(self.audit),
            has_links=any(invitation_tables.link_rows(self.audit, self.actor)),
        )


class OrganisationPage(TeamPage, ActionView[OrganisationForm]):
    form_class = OrganisationForm
    title = _("Organisation")
    explanation = _(
        "Its coordinators see how far its people have come. Where auditors ask the questions, a"
        " repeat that it owns goes to its auditors alone."
    )
    done = _("The organisation is saved.")

    def get_form_kwargs(self) -> dict[str, Any]:
        instance = Organisation(audit=self.audit)
        if "organisation" in self.kwargs:
            instance = get_object_or_404(self.audit.organisations, pk=self.kwargs["organisation"])
        return super().get_form_kwargs() | {"instance": instance}

    def perform(self, form: OrganisationForm) -> None:
        organisations.save_organisation(form.instance, actor=self.actor)


class MemberPage(TeamPage):
    @cached_property
    def member(self) -> members.Member:
        return members.get_member(self.audit, self.kwargs["user"])


class Roles(MemberPage, ActionView[RolesForm]):
    form_class = RolesForm
    template_name = "team/roles.html"
    explanation = _("One person can hold several roles, so a small team can do every step.")
    done = _("The roles are saved.")

    @cached_property
    def title(self) -> str:  # type: ignore[override]
        return gettext("Roles of %(name)s") % {"name": self.member.user.name}

    def get_initial(self) -> dict[str, Any]:
        return {
            "roles": self.member.roles,
            "organisation": self.member.affiliation.organisation_id,
            "languages": self.member.affiliation.languages,
            "revision": self.member.revision,
        }

    def get_form_kwargs(self) -> dict[str, Any]:
        return super().get_form_kwargs() | {"audit": self.audit}

    def perform(self, form: RolesForm) -> None:
        members.set_roles(self.audit, self.member.user, actor=self.actor, **form.cleaned_data)


class Remove(MemberPage, ActionView[Form]):
    explanation = _("They lose access to this audit at once. What they recorded stays.")
    button = _("Remove from the team")
    done = _("They are no longer in the team.")

    @cached_property
    def title(self) -> str:  # type: ignore[override]
        return gettext("Remove %(name)s?") % {"name": self.member.user.name}

    def require_possible(self) -> None:
        members.require_another_lead(self.audit, self.member.user)

    def shown(self) -> Shown:
        return {_("Roles"): members.get_member(self.audit, self.kwargs["user"]).roles}

    def perform(self, form: Form) -> None:
        members.set_roles(self.audit, self.member.user, [], actor=self.actor)


class Inviting(SecretPage[InvitationForm]):
    """For an audit or, where `audit` is None, for the site."""

    audit: Any
    title = _("Invite someone")
    button = _("Invite")
    secret_title = _("Invitation link")
    secret_advice = _(
        "Send this link to that person only. It works once, within 7 days, and is not shown again."
    )

    def perform(self, form: InvitationForm) -> None:
        self.secret = invitations.invite(self.audit, actor=self.actor, **form.cleaned_data)[1]
        if self.secret is None:
            self.done = _("The invitation is made. “Open invitations” shows how its e-mail fares.")


class Revoking(ActionView[Form]):
    audit: Any
    explanation = _("Its link stops working at once.")
    button = _("Withdraw the invitation")
    done = _("The invitation is withdrawn.")

    @cached_property
    def invitation(self) -> Invitation:
        own = invitations.pending().filter(audit=self.audit)
        return get_object_or_404(own, pk=self.kwargs["invitation"])

    @cached_property
    def title(self) -> str:  # type: ignore[override]
        return gettext("Withdraw the invitation to %(email)s?") % {"email": self.invitation}

    def perform(self, form: Form) -> None:
        invitations.revoke(self.invitation, actor=self.actor)


class Invite(TeamPage, Inviting):
    form_class = TeamInvitationForm

    def get_form_kwargs(self) -> dict[str, Any]:
        return super().get_form_kwargs() | {"audit": self.audit}


class InviteMany(TeamPage, ImportView):
    kind = invitation_tables.InvitationImport
    form_class = InvitationTableForm
    title = _("Invite from a table")
    explanation = _(
        "Each row gives a person’s email and roles. Their languages, their organisation and the"
        " repeat that it owns are optional. Part several roles or languages with semicolons."
    )


class LinksDownload(TeamPage):
    def get(self, request: HttpRequest, slug: str, extension: str) -> StreamingHttpResponse:
        return invitation_tables.links_download(self.audit, extension, actor=self.actor)


class Revoke(TeamPage, Revoking):
    pass


class Join(LinkPage[Form]):
    """Reads the same whether or not the address has an account."""

    template_name = "team/join.html"
    title = _("You are invited")
    done = _("You have accepted the invitation.")

    @cached_property
    def link(self) -> Invitation | None:
        return invitations.find(self.kwargs["key"])

    def get_form(self, form_class: Any = None) -> Form:
        if self.request.user.is_authenticated:
            return super().get_form(Form)
        assert self.link
        form = super().get_form(NewAccountForm)
        form.initial["email"] = self.link.email
        form.fields["email"].disabled = True
        return form

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        assert self.link
        name = invitations.audit_name(self.link)
        return super().get_context_data(invitation=self.link, audit_name=name, **kwargs)

    def perform(self, form: Form) -> str:
        key, typed = self.kwargs["key"], form.cleaned_data
        if self.request.user.is_authenticated:
            invitations.accept(key, actor=self.actor)
            return "/"
        return self.sign_in(
            invitations.accept_with_new_account(key, name=typed["name"], password=typed["password"])
        )
