from django.urls import path

from panels.audits.tokens import views

app_name = "tokens"
urlpatterns = [
    path("account/tokens/", views.Tokens.as_view(), name="list"),
    path("account/tokens/<int:token>/revoke/", views.Revoke.as_view(), name="revoke"),
]
