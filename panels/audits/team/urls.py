from django.urls import path

from panels.audits.team import views

urlpatterns = [
    path("audits/<slug:slug>/team/", views.Team.as_view(), name="team"),
    path("audits/<slug:slug>/team/<int:user>/", views.Roles.as_view(), name="member"),
    path(
        "audits/<slug:slug>/team/<int:user>/remove/", views.Remove.as_view(), name="remove_member"
    ),
    path("audits/<slug:slug>/team/invite/", views.Invite.as_view(), name="invite"),
    path(
        "audits/<slug:slug>/team/invitations/<int:invitation>/withdraw/",
        views.Revoke.as_view(),
        name="revoke_invitation",
    ),
]
