from django.urls import include, path

app_name = "audits"
urlpatterns = [
    path("", include("panels.audits.history.urls")),
]
