from allauth.account.urls import urlpatterns as allauth_pages
from django.urls import include, path

from panels.core.accounts import views

# Not sign-up, nor its pages for addresses: with those, anyone could claim someone else's.
FROM_ALLAUTH = {
    "account_login",
    "account_logout",
    "account_inactive",
    "account_reauthenticate",
    "account_change_password",
    "account_set_password",
    "account_reset_password",
    "account_reset_password_done",
    "account_reset_password_from_key",
    "account_reset_password_from_key_done",
}

own = [
    path("", views.Account.as_view(), name="account"),
    path("setup/<str:key>/", views.Setup.as_view(), name="setup"),
    path("link/<str:key>/", views.SignInByLink.as_view(), name="sign_in_link"),
]
urlpatterns = [
    path("", include((own, "accounts"))),
    path("2fa/", include("allauth.mfa.urls")),
    *(page for page in allauth_pages if page.name in FROM_ALLAUTH),
]
