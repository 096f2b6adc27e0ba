from django.urls import include, path

app_name = "audits"
urlpatterns = [
    path("", include("panels.audits.history.urls")),
    path("", include("panels.audits.team.urls")),
]
