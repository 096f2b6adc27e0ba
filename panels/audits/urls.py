from django.urls import include, path

app_name = "audits"
urlpatterns = [
    path("audits/<slug:slug>/", include("panels.audits.design.urls")),
    path("audits/<slug:slug>/", include("panels.audits.questions.urls")),
    path("", include("panels.audits.team.urls")),
]
