from django.urls import path

from panels.audits.team import changing_email, renaming, site_views, views

app_name = "team"
urlpatterns = [
    path("account/join/<str:key>/", views.Join.as_view(), name="join"),
    path("account/name/", renaming.RenamePage.as_view(), name="rename"),
    path("account/address/", changing_email.OwnEmail.as_view(), name="own_email"),
    path("account/address/confirm/", changing_email.ConfirmEmail.as_view(), name="confirm_email"),
    path("people/", site_views.People.as_view(), name="people"),
    path("people/<int:user>/", site_views.Access.as_view(), name="access"),
    path("people/<int:user>/reset/", site_views.ResetLink.as_view(), name="reset_link"),
    path("people/<int:user>/email/", changing_email.PersonsEmail.as_view(), name="email"),
    path("people/invite/", site_views.Invite.as_view(), name="invite"),
    path(
        "people/invitations/<int:invitation>/withdraw/",
        site_views.Revoke.as_view(),
        name="revoke_invitation",
    ),
    path("people/leads/<int:audit>/", site_views.AppointLead.as_view(), name="appoint_lead"),
]
