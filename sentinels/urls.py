from django.urls import include, path

app_name = "sentinels"
urlpatterns = [
    path("", include("sentinels.cycle.urls")),
    path("audits/<slug:slug>/", include("sentinels.alarms.urls")),
]
