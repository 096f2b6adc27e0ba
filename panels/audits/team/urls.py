from django.urls import URLPattern, URLResolver, path

from panels.audits.team import renaming, views
from panels.audits.team.api import (
    AcceptanceViewSet,
    AuditWithoutLeadViewSet,
    MemberViewSet,
    OrganisationViewSet,
    SiteInvitationViewSet,
    TeamInvitationViewSet,
    UserViewSet,
)
from panels.audits.web import audit_routes
from panels.core.api.endpoints import routes

urlpatterns = [
    path("audits/<slug:slug>/team/", views.Team.as_view(), name="team"),
    path("audits/<slug:slug>/team/<int:user>/", views.Roles.as_view(), name="member"),
    path(
        "audits/<slug:slug>/team/<int:user>/remove/", views.Remove.as_view(), name="remove_member"
    ),
    path("audits/<slug:slug>/team/invite/", views.Invite.as_view(), name="invite"),
    path("audits/<slug:slug>/team/import/", views.InviteMany.as_view(), name="invite_many"),
    path(
        "audits/<slug:slug>/team/links.<slug:extension>",
        views.LinksDownload.as_view(),
        name="invitation_links",
    ),
    path(
        "audits/<slug:slug>/team/organisations/add/",
        views.OrganisationPage.as_view(),
        name="add_organisation",
    ),
    path(
        "audits/<slug:slug>/team/organisations/<int:organisation>/",
        views.OrganisationPage.as_view(),
        name="organisation",
    ),
    path(
        "audits/<slug:slug>/team/invitations/<int:invitation>/withdraw/",
        views.Revoke.as_view(),
        name="revoke_invitation",
    ),
]


api_urlpatterns: list[URLPattern | URLResolver] = [
    *audit_routes("team", MemberViewSet, "member"),
    *audit_routes("organisations", OrganisationViewSet, "organisation"),
    *audit_routes("invitations", TeamInvitationViewSet, "team-invitation"),
    path("account/name/", renaming.RenameEndpoint.as_view(), name="own-name"),
    *routes("acceptances", AcceptanceViewSet, "acceptance"),
    *routes("invitations", SiteInvitationViewSet, "site-invitation"),
    *routes("users", UserViewSet, "user"),
    *routes("audits-without-lead", AuditWithoutLeadViewSet, "audit-without-lead"),
]
