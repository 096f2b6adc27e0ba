from django.urls import include, path

app_name = "sentinels"
urlpatterns = [
    path("audits/<slug:slug>/", include("sentinels.alarms.urls")),
]
