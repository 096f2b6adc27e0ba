from django.urls import path

from panels.audits.tokens import views
from panels.audits.tokens.api import TokenViewSet
from panels.core.api.endpoints import routes

app_name = "tokens"
urlpatterns = [
    path("account/tokens/", views.Tokens.as_view(), name="list"),
    path("account/tokens/<int:token>/revoke/", views.Revoke.as_view(), name="revoke"),
]
api_urlpatterns = routes("tokens", TokenViewSet, "token")
