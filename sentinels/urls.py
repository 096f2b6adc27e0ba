from django.urls import include, path

from panels.audits.web import only_for
from panels.method.vocabulary import StudyKind

app_name = "sentinels"
urlpatterns = only_for(
    StudyKind.POPULATION,
    [
        path("", include("sentinels.cycle.urls")),
        path("audits/<slug:slug>/", include("sentinels.alarms.urls")),
    ],
)
