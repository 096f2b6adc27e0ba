from django.urls import include, path

from panels.audits.web import Routes, audit_routes, only_for
from panels.collecting.runs import api, views
from panels.method.vocabulary import StudyKind

# A population audit has runs too, which label its answers. Its waves keep to no schedule.
scheduling: Routes = [
    path("collecting/schedule/", views.AcceptSchedule.as_view(), name="schedule"),
    path("collecting/schedule/stop/", views.StopSchedule.as_view(), name="stop-schedule"),
]
in_audit: Routes = [
    *only_for(StudyKind.QUESTIONS, scheduling),
    path("collecting/", views.Collecting.as_view(), name="run"),
    path("collecting/cap/", views.SetCap.as_view(), name="cap"),
    path("collecting/<int:wave>/start/", views.Start.as_view(), name="start-run"),
    path("collecting/<int:wave>/pause/", views.Pause.as_view(), name="pause-run"),
    path("collecting/<int:wave>/resume/", views.Resume.as_view(), name="resume-run"),
]
api_urlpatterns: Routes = [
    *audit_routes("quotes", api.QuoteViewSet, "quote"),
    *audit_routes("runs", api.RunViewSet, "run"),
    *audit_routes("collection-plan", api.CollectionPlanViewSet, "collection-plan", single=True),
]

app_name = "collecting"
urlpatterns = [path("audits/<slug:slug>/", include(in_audit))]
